"""Successes that stand. Call under the campaign's lock."""
import json

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.models.dice import Roll
from games.models.rulings import StandingSuccess
from games.models.scenes import AudienceKind
from rules.grades import Grade


def _find_answered_challenge(roll: Roll) -> Roll | None:
    seq = json.loads(roll.entry.body).get("entry")
    rolls = Roll.objects.filter(entry__campaign=roll.entry.campaign_id, entry__seq=seq)
    return rolls.filter(item__challenge__isnull=False).first()


def create_standing_success(roll: Roll, grade: Grade | None) -> None:
    """For an opposed roll `grade` is the challenger's, and the winner's stands."""
    is_success = bool(grade and grade.is_success)
    if challenge := _find_answered_challenge(roll):
        roll, is_success = challenge if is_success else roll, grade is not None
    item, entry = roll.item, json.loads(roll.entry.body)
    pick = entry.get("pick") if entry["kind"] != "action" else None
    if not (is_success and pick and item.character):
        raise ValidationError(_("Only a success rolled from a sheet can stand."))
    if item.audience.kind == AudienceKind.BLIND:
        raise ValidationError(_("Reveal the roll first: its player would find out."))
    item.scene.standing_successes.update_or_create(
        character=item.character, pick=pick, defaults={"roll": item}
    )


def delete_standing_successes(roll: Roll) -> None:
    rolls = filter(None, [roll, _find_answered_challenge(roll)])
    StandingSuccess.objects.filter(roll__in=[each.pk for each in rolls]).delete()
