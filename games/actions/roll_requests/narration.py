"""The texts that the GM writes for a roll's outcomes, before it is made."""
import re

from games.access.scene_context import get_system_context
from games.access.viewer import GM_KEY
from games.actions.pending_actions.lifecycle import request_posts
from games.actions.posts.creating import attach_post, parse_prepared_text
from games.actions.timeline import add_item
from games.models.roll_requests import Call
from games.models.scenes import AudienceKind
from games.models.timeline import Item
from rules.grades import Grade

_NAME = re.compile(r"{(name|nombre)}", re.IGNORECASE)


def substitute_name(text: str, name: str) -> str:
    plain = re.sub(r"[*_~\[\]`<>\\#]", r"\\\g<0>", name)
    return _NAME.sub(lambda match: plain, text)


def post_prepared_outcome(call: Call, roll: Item, grade: Grade | None) -> bool:
    """Post the text for a grade, if there is one."""
    text = grade and grade.choose(call.outcomes)
    if not text:
        return False
    scene_context = get_system_context(roll.scene)
    is_blind = roll.audience.kind == AudienceKind.BLIND
    item = add_item(
        scene_context,
        voice=GM_KEY,
        address=scene_context.build_private_address(roll.voice)
        if is_blind
        else roll.audience,
    )
    attach_post(item, parse_prepared_text(substitute_name(text, str(roll.character))))
    request_posts(item, scene_context.get_readers(item.audience_id) & {roll.voice})
    return True
