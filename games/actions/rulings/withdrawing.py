"""A withdrawn card stays in the scene as it fell, and its effects are reverted."""
import json

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.actions.dice.rolls import mark_withdrawn, require_withdraw_permission
from games.actions.effects.planning import plan_reversal
from games.actions.effects.reverting import apply_reversal, require_no_conflicts
from games.actions.fights.turns import advance_turn
from games.actions.locking import lock_and_reload
from games.actions.rulings.standing_successes import delete_standing_successes
from games.models.dice import Roll
from games.models.effects import CardEffects


def require_withdrawable(viewer: Viewer, roll: Roll) -> None:
    require_withdraw_permission(viewer, roll)
    if json.loads(roll.entry.body).get("overrules"):
        raise PermissionDenied(
            _("To change this, rule on the roll again or withdraw the roll.")
        )


def withdraw_roll(
    viewer: Viewer, roll: Roll, *, reason: str, is_confirmed: bool = False
) -> None:
    """With `is_confirmed`, what conflicts with a later change is left as it is."""
    with lock_and_reload(viewer, roll) as viewer:
        require_withdrawable(viewer, roll)
        delete_standing_successes(roll)
        effects = CardEffects.objects.filter(pk=roll.pk).first()
        if effects is None:
            mark_withdrawn(viewer, roll, reason=reason)
            return
        plan = plan_reversal(viewer, effects)
        require_no_conflicts(plan, is_confirmed=is_confirmed)
        reverted = "partly" if plan.conflicts else "wholly"
        mark_withdrawn(viewer, roll, reason=reason, reverted=reverted)
        apply_reversal(SceneContext(viewer, roll.item.scene), effects, plan, reason)
        advance_turn(roll.item.scene)
