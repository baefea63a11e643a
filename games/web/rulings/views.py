from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.lookups import access_item, access_roll, access_sheet
from games.access.permissions import require_gm
from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.dice.rolls import require_withdraw_permission
from games.actions.effects.planning import plan_reversal
from games.actions.rulings import rolls, sheets
from games.actions.rulings.overruling import get_grade, plan_overruling
from games.actions.rulings.withdrawing import require_withdrawable, withdraw_roll
from games.models.dice import Roll
from games.models.effects import CardEffects
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import extract_choices
from games.selectors.timeline.rows import load_item_rows
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    get_next_url,
    handle_button_post,
    render_form_page,
    report_errors_on,
)
from games.web.dice.forms import WithdrawForm
from games.web.rulings.forms import HintForm, RollRulingForm, SheetRulingForm
from rules.grades import Grade
from rules.text import DisplayText, RuleError


def _preview_overrulings(
    viewer: Viewer, roll: Roll
) -> dict[Grade, tuple[list[DisplayText], list[DisplayText]]]:
    """Return the changes and the conflicts of each other grade that has any."""
    previews: dict[Grade, tuple[list[DisplayText], list[DisplayText]]] = {}
    for grade in (grade for grade in Grade if grade != get_grade(roll)):
        try:
            plan = plan_overruling(viewer, roll, grade)
        except RuleError as refusal:
            previews[grade] = [], [refusal.reason]
            continue
        previews[grade] = plan.describe_changes(), plan.reversal.conflicts
    return {grade: preview for grade, preview in previews.items() if any(preview)}


def roll(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, roll = access_roll(request.user, item_id)
    (row,) = load_item_rows(viewer, item_id)
    rolls.require_overrulable(viewer, row.entry)
    require_withdraw_permission(viewer, roll)
    form = build_form(request, RollRulingForm)
    if form.is_valid():
        with report_errors_on(form):
            submission = get_idempotency_key(request, form.cleaned_data)
            card = rolls.overrule_roll(
                viewer,
                roll,
                is_confirmed="confirmed" in request.POST,
                submission=submission,
                **form.cleaned_data,
            )
            return redirect(get_next_url(request, reverse("item", args=[card.pk])))
    return render_form_page(
        request,
        form,
        "rulings/overrule.html",
        viewer=viewer,
        row=row,
        previews=_preview_overrulings(viewer, roll),
        is_recorded=CardEffects.objects.filter(pk=item_id).exists(),
        title=_("Rule on this roll"),
        submit=_("Rule"),
    )


def withdraw(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, roll = access_roll(request.user, item_id)
    require_withdrawable(viewer, roll)
    form, back = build_form(request, WithdrawForm), reverse("item", args=[item_id])
    if form.is_valid():
        with report_errors_on(form):
            is_confirmed = "confirmed" in request.POST
            withdraw_roll(viewer, roll, is_confirmed=is_confirmed, **form.cleaned_data)
            return redirect(get_next_url(request, back))
    effects = CardEffects.objects.filter(pk=item_id).first()
    return render_form_page(
        request,
        form,
        "rulings/withdraw.html",
        viewer=viewer,
        row=load_item_rows(viewer, item_id)[0],
        plan=effects and plan_reversal(viewer, effects),
        title=_("Withdraw roll %(seq)d") % {"seq": roll.entry.seq},
        submit=_("Withdraw"),
        cancel=get_next_url(request, back),
    )


def send_hint(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, item = access_item(request.user, item_id)
    rolls.require_hint_request(viewer, item)
    form = build_form(request, HintForm)
    if form.is_valid():
        with report_errors_on(form):
            whisper = rolls.grant_hint(viewer, item, form.cleaned_data["text"])
            return redirect(get_next_url(request, reverse("item", args=[whisper.pk])))
    return render_form_page(
        request,
        form,
        "rulings/roll.html",
        viewer=viewer,
        row=load_item_rows(viewer, item_id)[0],
        title=_("Grant the hint"),
        submit=_("Grant the hint"),
    )


@handle_button_post
def end_standing(request: HttpRequest, item_id: str) -> str:
    rolls.end_standing_success(*access_item(request.user, item_id))
    return reverse("item", args=[item_id])


def adjust_character(request: HttpRequest, character_id: str) -> HttpResponse:
    """Without `apply` or `undo`, a POST only shows a ruling's options."""
    viewer, campaign_character = access_sheet(request.user, character_id)
    require_gm(viewer)
    form = build_form(
        request, SheetRulingForm, viewer=viewer, campaign_character=campaign_character
    )
    typed, undo = extract_choices(request.POST), request.POST.get("undo", "")
    if ("apply" in request.POST or undo.isdecimal()) and form.is_valid():
        details = dict(form.cleaned_data)
        scene_context = SceneContext(viewer, details.pop("scene"))
        details["submission"] = get_idempotency_key(
            request, details | typed | {"undo": undo}
        )
        with report_errors_on(form):
            if undo.isdecimal():
                card = sheets.undo_latest_change(
                    scene_context,
                    campaign_character,
                    int(undo[:9]),
                    is_confirmed="confirmed" in request.POST,
                    **details,
                )
            else:
                card = sheets.apply_sheet_ruling(
                    scene_context, campaign_character, typed, **details
                )
            return redirect(get_next_url(request, reverse("item", args=[card.pk])))
    sheet = load_sheet(viewer, character_id)
    context: dict = {"card": None, "changes": ()}
    if (latest := sheets.find_latest_change(campaign_character)) and latest.card:
        context["card"] = load_item_rows(viewer, latest.card.pk)[0]
        context["plan"] = plan_reversal(viewer, latest.card)
    elif latest:
        versions = (load_sheet(viewer, character_id, latest.number - n) for n in (0, 1))
        context["changes"] = sheets.describe_differences(*versions)
    return render_form_page(
        request,
        form,
        "rulings/character.html",
        viewer=viewer,
        campaign_character=campaign_character,
        sheet=sheet,
        panel=sheets.build_rulings_panel(sheet, typed),
        **context,
    )
