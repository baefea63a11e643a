"""The GM's changes to a character, each told in a scene and written in the log."""
from dataclasses import replace
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from characters.models import Cause
from characters.rulebook import serialize_document
from characters.sheets import Sheet, list_differences
from games.access.permissions import require_gm
from games.access.scene_context import AudienceRequest, SceneContext, require_speaker
from games.actions.dice.cards import create_log_card
from games.actions.effects.recording import record_effects
from games.actions.fights.turns import advance_turn
from games.actions.locking import lock_and_reload
from games.actions.roll_requests.death_saves import handle_damage
from games.actions.rulings.withdrawing import withdraw_roll
from games.actions.sheets.editing import revert_sheet
from games.actions.sheets.versions import change_sheet
from games.actions.timeline import find_duplicate_item
from games.models.effects import CardEffects, SheetEffect
from games.models.roster import CampaignCharacter
from games.models.timeline import Item
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import FormData, RollSelection
from rules.explanation import RollReport
from rules.sheet_rules import FixedResult
from rules.text import Message


def build_rulings_panel(sheet: Sheet, typed: FormData) -> RollSelection:
    return RollSelection(sheet.character.get_rulings(), typed)


def log_sheet_change(
    scene_context: SceneContext,
    campaign_character: CampaignCharacter,
    report: RollReport,
    change: tuple[Sheet, Sheet],
    is_private: bool,
    **facts: Any,
) -> Item:
    """Tell `change` on a card, and apply what follows from it in the scene."""
    # Saves against death follow in the scene, so the character must be in it.
    require_speaker(scene_context, campaign_character.pk)
    address = (
        scene_context.build_private_address(campaign_character.pk)
        if is_private
        else AudienceRequest()
    )
    title = Message(
        "{name}: {what}", name=campaign_character.character.name, what=report.title
    )
    report = replace(report, title=title)
    report = report.redact_stats(
        terms=campaign_character.has_hidden_stats,
        target=campaign_character.has_hidden_stats,
    )
    card = create_log_card(scene_context, report, address=address, **facts)
    handle_damage(scene_context.scene, *change, card.audience)
    advance_turn(scene_context.scene)
    return card


def apply_sheet_ruling(
    scene_context: SceneContext,
    campaign_character: CampaignCharacter,
    typed: FormData,
    *,
    reason: str = "",
    is_private: bool = False,
    submission: str | None = None,
) -> Item:
    with lock_and_reload(
        scene_context.viewer, scene_context.scene, campaign_character
    ) as viewer:
        scene_context = replace(scene_context, viewer=viewer)
        require_gm(viewer)
        before = load_sheet(viewer, campaign_character.pk)
        if first := find_duplicate_item(viewer, submission):
            return first
        attempt = build_rulings_panel(before, typed).attempt()
        assert isinstance(attempt.test, FixedResult)
        facts = {"reason": reason, "submission": submission}
        with record_effects(
            scene_context.scene, CardEffects(), with_tracker=True
        ) as effects:
            change = before, change_sheet(viewer, before, attempt.cost, Cause.RULING)
            report = attempt.test.report
            effects.item = log_sheet_change(
                scene_context, campaign_character, report, change, is_private, **facts
            )
        return effects.item


class LatestChange(NamedTuple):
    number: int
    # The card that the version belongs to. None for an edit, or an older card's change.
    card: CardEffects | None


def find_latest_change(campaign_character: CampaignCharacter) -> LatestChange | None:
    """Return the newest sheet version that is not an undo and has not been undone."""
    effects = SheetEffect.objects.filter(
        character=campaign_character.pk, card__is_follow_up=False
    )
    undone = effects.exclude(card__item__roll__withdrawn_because="").filter(
        first_number__lte=OuterRef("number"), last_number__gte=OuterRef("number")
    )
    versions = campaign_character.character.versions.exclude(cause=Cause.REVERT)
    version = versions.filter(~Exists(undone)).order_by("number").last()
    if version is None:
        return None
    effect = effects.filter(
        first_number__lte=version.number, last_number__gte=version.number
    ).first()
    if effect is None and version.number == 1:
        return None
    return LatestChange(version.number, effect.card if effect else None)


def describe_differences(before: Sheet, after: Sheet) -> tuple[Message, ...]:
    documents = serialize_document(before.document), serialize_document(after.document)
    return tuple(
        each.describe() for each in list_differences(before.rulebook, *documents)
    )


def undo_latest_change(
    scene_context: SceneContext,
    campaign_character: CampaignCharacter,
    number: int,
    *,
    reason: str = "",
    is_private: bool = False,
    is_confirmed: bool = False,
    submission: str | None = None,
) -> Item:
    """Withdraw the card behind the latest change or, with none, revert that version.

    `number` is the sheet's version on the GM's page.
    """
    with lock_and_reload(
        scene_context.viewer, scene_context.scene, campaign_character
    ) as viewer:
        scene_context = replace(scene_context, viewer=viewer)
        require_gm(viewer)
        before = load_sheet(viewer, campaign_character.pk)
        latest = find_latest_change(campaign_character)
        if first := find_duplicate_item(viewer, submission):
            return first
        if number != before.number or latest is None:
            raise ValidationError(
                _("The sheet has changed since. Look at its latest change again.")
            )
        if latest.card:
            roll = latest.card.item.roll
            withdraw_roll(
                viewer, roll, reason=reason or _("Undone."), is_confirmed=is_confirmed
            )
            return roll.item
        after = revert_sheet(viewer, campaign_character, latest.number, whole=False)
        # The sheet is private. Its player reads the same in its history.
        details = describe_differences(before, after)
        if not details:
            raise ValidationError(_("That change has been undone already."))
        report = RollReport(
            Message("the latest change is undone"), hidden_notes=details
        )
        facts = {"reason": reason, "submission": submission}
        # No save is demanded: it would be a second try at one that was rolled.
        return log_sheet_change(
            scene_context,
            campaign_character,
            report,
            (after, after),
            is_private,
            **facts,
        )
