from itertools import chain
from typing import Any, Callable

from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.lookups import access_combatant, access_fight, access_story_scene
from games.access.permissions import require_gm
from games.access.scene_context import SceneContext, require_write_access
from games.access.viewer import Viewer
from games.actions.fights import combatant_actions, management
from games.actions.fights.clock import advance_clock, format_game_time
from games.actions.fights.joining import add_combatants
from games.models.fights import Combatant, Phase
from games.selectors.fights.tracker import get_tracker
from games.selectors.fights.turn_order import get_turn_order
from games.selectors.sheets.roll_selection import extract_choices
from games.web.common import rate_limits as limits
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    get_next_url,
    handle_button_post,
    render_form_page,
    report_errors_on,
    serve_picture,
)
from games.web.dice.forms import NonceForm
from games.web.fights import forms
from rules.text import format_message


def _get_tracker_url(request: HttpRequest, scene_id: str) -> str:
    return get_next_url(request, f"{reverse('scene', args=[scene_id])}#tracker")


def join(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_story_scene(request.user, scene_id)
    scene_context = SceneContext(viewer, scene)
    require_gm(viewer)
    require_write_access(scene_context)
    form = build_form(request, forms.CombatantsForm, scene_context=scene_context)
    if form.is_valid():
        squads = form.list_squads()
        with report_errors_on(form):
            add_combatants(
                viewer,
                scene,
                squads,
                nonce=form.cleaned_data["nonce"],
                submission=get_idempotency_key(request, {"squads": squads}),
            )
            return redirect(_get_tracker_url(request, scene_id))
    return render_form_page(
        request, form, "fights/muster.html", viewer=viewer, scene=scene
    )


def edit_fight(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, fight = access_fight(request.user, scene_id)
    require_gm(viewer)
    form = build_form(request, forms.FightForm, fight=fight)
    if form.is_valid():
        with report_errors_on(form):
            management.update_fight(viewer, fight, **form.cleaned_data)
            return redirect(_get_tracker_url(request, scene_id))
    return render_form_page(
        request,
        form,
        "fights/arrange.html",
        viewer=viewer,
        title=_("The fight"),
        cancel=_get_tracker_url(request, scene_id),
        scene_id=scene_id,
    )


@handle_button_post
def end(request: HttpRequest, scene_id: str) -> str:
    management.end_fight(*access_fight(request.user, scene_id))
    return _get_tracker_url(request, scene_id)


def map_image(request: HttpRequest, scene_id: str) -> FileResponse:
    return serve_picture(access_fight(request.user, scene_id)[1].map)


def edit_clock(request: HttpRequest, scene_id: str) -> HttpResponse:
    viewer, scene = access_story_scene(request.user, scene_id)
    require_gm(viewer)
    form = build_form(request, forms.ClockForm, initial={"seen": scene.clock})
    if form.is_valid():
        with report_errors_on(form):
            advance_clock(viewer, scene, **form.cleaned_data)
            return redirect(_get_tracker_url(request, scene_id))
        scene.refresh_from_db(fields=["clock"])
        form.data = {**request.POST.dict(), "seen": scene.clock}
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=format_message(format_game_time(scene.clock), _),
        intro=_(
            "The dying save once for each hour, and a new day restores daily uses."
        ),
        submit=_("Move the clock on"),
        cancel=_get_tracker_url(request, scene_id),
    )


def _save_words(viewer: Viewer, combatant: Combatant, data: dict[str, Any]) -> None:
    """Whichever button of the turn's page is pressed, what was typed there is kept."""
    if data["note"] != data["seen_note"]:
        combatant_actions.set_note(viewer, combatant, data["note"])
    if data["orders"] != data["seen_orders"]:
        combatant_actions.edit_orders(viewer, combatant, data["orders"])


def show_turn(request: HttpRequest, combatant_id: str) -> HttpResponse:
    """Without a button in `do`, a POST only shows an action's options and odds."""
    viewer, combatant = access_combatant(request.user, combatant_id)
    combatant_actions.require_command_permission(viewer, combatant.character_id)
    scene_context = SceneContext(viewer, combatant.fight.scene)
    note, orders = combatant.note, combatant.orders
    initial = {"note": note, "seen_note": note, "orders": orders, "seen_orders": orders}
    form = build_form(request, forms.ActionForm, initial=initial)
    typed, button = extract_choices(request.POST), request.POST.get("do")
    if not (form.is_bound or combatant.phase == Phase.UP):
        # Or rewording the orders would drop their action.
        typed = combatant.ordered_action
    if button and form.is_valid():
        data = form.cleaned_data
        with report_errors_on(form):
            _save_words(viewer, combatant, data)
            if button in ("act", "finish"):
                limits.consume_rate_limit(request, limits.ROLLS)
                combatant_actions.perform_combat_action(
                    viewer,
                    combatant,
                    typed,
                    step=data["step"],
                    ends_turn=button == "finish",
                    is_confirmed="confirmed" in request.POST,
                    reason=data["reason"],
                    nonce=data["nonce"],
                    submission=get_idempotency_key(
                        request, typed | {"step": data["step"]}
                    ),
                )
            elif button == "end":
                combatant_actions.end_turn(viewer, combatant, data["step"])
            elif button == "orders":
                combatant_actions.leave_orders(viewer, combatant, data["orders"], typed)
            elif button == "forget":
                combatant_actions.leave_orders(viewer, combatant, "", {})
            return redirect(_get_tracker_url(request, scene_context.scene.pk))
        viewer, combatant = access_combatant(request.user, combatant_id)
    tracker = get_tracker(viewer, scene_context.scene)
    assert tracker
    return render_form_page(
        request,
        form,
        "fights/turn.html",
        viewer=viewer,
        combatant=combatant,
        line=next(line for line in tracker.lines if line.id == combatant_id),
        panel=combatant_actions.build_action_panel(
            viewer, get_turn_order(scene_context), combatant, typed
        ),
        back=_get_tracker_url(request, scene_context.scene.pk),
    )


def wrap_combatant_action(action: Callable[..., None], **how: Any) -> Callable:
    """A tracker's button. Its address has the combatant's step when it was drawn."""

    @handle_button_post
    def handle_request(request: HttpRequest, combatant_id: str, step: int) -> str:
        viewer, combatant = access_combatant(request.user, combatant_id)
        # On the combatant's page the button also sends the position and the orders.
        if "step" in request.POST:
            form = build_form(request, forms.ActionForm)
            if not form.is_valid():
                raise ValidationError(list(chain(*form.errors.values())))
            _save_words(viewer, combatant, form.cleaned_data)
        action(viewer, combatant, step, **how)
        return _get_tracker_url(request, combatant.fight_id)

    return handle_request


@handle_button_post
def play_orders(request: HttpRequest, combatant_id: str, step: int) -> str:
    viewer, combatant = access_combatant(request.user, combatant_id)
    nonce = NonceForm(request.POST).get_browser_nonce()
    combatant_actions.play_orders(viewer, combatant, step, nonce)
    return _get_tracker_url(request, combatant.fight_id)
