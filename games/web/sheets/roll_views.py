from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games.access.lookups import access_item
from games.access.scene_context import SceneContext, require_write_access
from games.actions.dice.rolls import require_rollable_scene
from games.actions.sheets.rolling import (
    build_challenge_panel,
    require_answerable_challenge,
    roll_for_challenge,
    roll_from_sheet,
)
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import extract_choices
from games.selectors.timeline.rows import load_item_rows
from games.web.common import rate_limits as limits
from games.web.common.helpers import (
    HtmxRequest,
    build_form,
    get_idempotency_key,
    render_form_page,
    report_errors_on,
)
from games.web.dice.forms import NonceForm
from games.web.sheets.forms import SheetRollForm
from games.web.timeline.composer import (
    render_composer_response,
    show_roll,
    wrap_composer_view,
)
from games.web.timeline.views import render_scene_page


@wrap_composer_view
def show_odds(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    require_write_access(scene_context)
    if not request.htmx:
        return render_scene_page(request, scene_context)
    context = {"scene_context": scene_context, "chosen": request.POST}
    return render(request, "sheets/composer_panel.html", context)


@wrap_composer_view
def roll(request: HtmxRequest, scene_context: SceneContext) -> HttpResponse:
    require_rollable_scene(scene_context.viewer, scene_context.scene)
    form = build_form(request, SheetRollForm)
    if form.is_valid():
        data, choices = form.cleaned_data, extract_choices(request.POST)
        with report_errors_on(form):
            limits.consume_rate_limit(request, limits.ROLLS)
            item = roll_from_sheet(
                scene_context.viewer,
                scene_context.scene,
                voice=data["voice"],
                typed=choices,
                reason=data["reason"],
                address=form.address,
                nonce=data["nonce"],
                submission=get_idempotency_key(request, data | choices),
            )
            return show_roll(request, scene_context, form, item)
    return render_composer_response(request, scene_context, form)


def submit_challenge_roll(request: HttpRequest, item_id: str) -> HttpResponse:
    """Without `roll`, a POST only shows a pick's options and odds."""
    viewer, item = access_item(request.user, item_id)
    if not hasattr(item, "challenge"):
        raise Http404
    form, row = build_form(request, NonceForm), load_item_rows(viewer, item_id)[0]
    if "roll" in request.POST and form.is_valid():
        choices = extract_choices(request.POST)
        with report_errors_on(form):
            limits.consume_rate_limit(request, limits.ROLLS)
            answered = roll_for_challenge(
                viewer,
                item.challenge,
                typed=choices,
                nonce=form.cleaned_data["nonce"],
                submission=get_idempotency_key(request, choices),
            )
            return redirect("item", answered.pk)
    require_answerable_challenge(viewer, row)
    sheet = load_sheet(viewer, item.challenge.opponent_id)
    panel = build_challenge_panel(
        SceneContext(viewer, item.scene), item.challenge, sheet, request.POST
    )
    return render_form_page(
        request,
        form,
        "sheets/answer.html",
        title=_("Answer the challenge"),
        viewer=viewer,
        row=row,
        panel=panel,
    )
