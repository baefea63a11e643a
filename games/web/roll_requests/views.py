from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.lookups import access_call, access_story_scene
from games.access.permissions import require_gm
from games.access.scene_context import (
    SceneContext,
    require_speaker,
    require_write_access,
)
from games.actions.drafts.post_drafts import delete_draft, save_draft
from games.actions.roll_requests.answering import roll_for_request, set_request_outcome
from games.actions.roll_requests.requesting import (
    Draft,
    ResolutionMode,
    call_for_roll,
    cancel_call,
)
from games.selectors.roll_requests import build_roller_panel
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import extract_choices
from games.selectors.timeline.rows import load_item_rows
from games.web.common import rate_limits as limits
from games.web.common.helpers import (
    build_form,
    convert_rule_errors,
    get_idempotency_key,
    get_next_url,
    handle_button_post,
    render_form_page,
    report_errors_on,
)
from games.web.common.text_fields import reject_secret_tags
from games.web.dice.forms import NonceForm
from games.web.roll_requests.forms import CallForm, build_initial_data
from rules.grades import Grade


def call(request: HttpRequest, scene_id: str) -> HttpResponse:
    """Without a `way`, a POST only shows the options and each character's odds."""
    scene_context = SceneContext(*access_story_scene(request.user, scene_id))
    require_gm(scene_context.viewer)
    require_write_access(scene_context)
    sent = request.POST
    if "text" in sent and "is_call" not in sent:
        # The composer may have been left before it could save its last words.
        with suppress(PermissionDenied):
            save_draft(scene_context.viewer, scene_context.scene, sent)
    form = CallForm(
        sent if "is_call" in sent else build_initial_data(scene_context, sent),
        scene_context=scene_context,
    )
    reject_secret_tags(form)
    way = {way.value: way for way in ResolutionMode}.get(sent.get("way", ""))
    if form.is_valid() and way:
        asked = form.request()
        with report_errors_on(form):
            limits.consume_rate_limit(request, limits.ROLLS)
            item = call_for_roll(
                scene_context.viewer,
                scene_context.scene,
                asked,
                way,
                is_confirmed="confirmed" in sent,
                nonce=form.cleaned_data["nonce"],
                submission=get_idempotency_key(request, vars(asked) | {"way": way}),
            )
            delete_draft(scene_context.viewer, scene_context.scene, sent)
            return redirect("item", item.pk)
    if not way:
        form.errors.clear()
    draft = Draft.of(scene_context, form.request())
    return render_form_page(
        request, form, "calls/call.html", viewer=scene_context.viewer, draft=draft
    )


def submit_answer(
    request: HttpRequest, item_id: str, character_id: str
) -> HttpResponse:
    """The roll with its options. Without `roll`, a POST only shows them again."""
    viewer, call = access_call(request.user, item_id)
    scene_context, (row,) = SceneContext(viewer, call.item.scene), load_item_rows(
        viewer, item_id
    )
    require_speaker(scene_context, character_id)
    if character_id not in (row.awaited or ()):
        return redirect("item", item_id)
    form, typed = build_form(request, NonceForm), extract_choices(request.POST)
    if "roll" in request.POST and form.is_valid():
        with report_errors_on(form):
            roll_for_request(
                scene_context, call, character_id, typed, form.cleaned_data["nonce"]
            )
            return redirect("item", item_id)
    with convert_rule_errors():
        panel = build_roller_panel(
            scene_context, call, load_sheet(viewer, character_id), typed
        )
    return render_form_page(
        request,
        form,
        "sheets/answer.html",
        title=_("Options and odds"),
        viewer=viewer,
        row=row,
        panel=panel,
    )


@handle_button_post
def roll(request: HttpRequest, item_id: str, character_id: str) -> str:
    viewer, call = access_call(request.user, item_id)
    typed = extract_choices(request.POST)
    nonce = NonceForm(request.POST).get_browser_nonce()
    roll_for_request(
        SceneContext(viewer, call.item.scene), call, character_id, typed, nonce
    )
    return reverse("item", args=[item_id])


@handle_button_post
def submit_outcome(
    request: HttpRequest, item_id: str, character_id: str, succeeds: bool
) -> str:
    viewer, call = access_call(request.user, item_id)
    set_request_outcome(
        SceneContext(viewer, call.item.scene), call, character_id, succeeds=succeeds
    )
    return reverse("item", args=[item_id])


@handle_button_post
def cancel(request: HttpRequest, item_id: str) -> str:
    cancel_call(*access_call(request.user, item_id))
    return reverse("item", args=[item_id])


def edit_outcomes(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, call = access_call(request.user, item_id)
    require_gm(viewer)
    texts = [(Grade(key).label, text) for key, text in call.outcomes.items()]
    context = {
        "viewer": viewer,
        "row": load_item_rows(viewer, item_id)[0],
        "texts": texts,
    }
    return render(request, "calls/outcomes.html", context)


def confirm_impossible(
    request: HttpRequest, item_id: str, character_id: str
) -> HttpResponse:
    """For a roll whose failure may kill. Other requests have a one-press button."""
    viewer, call = access_call(request.user, item_id)
    require_gm(viewer)
    scene_context, (row,) = SceneContext(viewer, call.item.scene), load_item_rows(
        viewer, item_id
    )
    back, form = reverse("item", args=[item_id]), build_form(request, Form)
    if not row.awaited or character_id not in row.awaited:
        return redirect(back)
    if form.is_valid():
        with report_errors_on(form):
            set_request_outcome(
                scene_context, call, character_id, succeeds=False, is_confirmed=True
            )
            return redirect(get_next_url(request, back))
    warning = _("Failing this roll kills %(name)s.") % {
        "name": row.awaited[character_id][0]
    }
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Impossible"),
        intro=call.pick
        == load_sheet(viewer, character_id).character.get_death_save_key()
        and warning,
        submit=_("Declare it impossible"),
        cancel=back,
    )
