"""Stops a post once if its page does not show what has been published since."""
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.compiled_query import compile_query
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.models.scenes import Scene
from games.models.timeline import Item
from games.selectors.drafts import get_own_later_texts, is_similar

UNSEEN = "unseen"


def get_later_posts(viewer: Viewer, scene: Scene | str, read_to: int) -> QuerySet[Item]:
    return select_visible_items(viewer).filter(
        scene=scene, position__gt=read_to, post__deleted_by=""
    )


@compile_query
def _select_later_post(viewer: Viewer, *, scene_id: str, read_to: int) -> QuerySet:
    return get_later_posts(viewer, scene_id, read_to).values_list("pk")[:1]


def require_no_unseen_posts(
    viewer: Viewer, scene: Scene, read_to: int, text: str
) -> None:
    """Raise ValidationError if, after `read_to`, others posted or `text` was sent."""
    if not _select_later_post(viewer, scene_id=scene.pk, read_to=read_to):
        return
    if any(
        is_similar(text, own) for own in get_own_later_texts(viewer, scene, read_to)
    ):
        message = _(
            "You have already published a post like this one. Send it again only if "
            "you want both."
        )
        raise ValidationError(message, code=UNSEEN)
    later = get_later_posts(viewer, scene, read_to)
    if count := later.exclude(author=viewer.member_id).count():
        message = ngettext(
            "There is %(count)d post that you have not seen. Read it, and send yours "
            "again.",
            "There are %(count)d posts that you have not seen. Read them, and send "
            "yours again.",
            count,
        )
        raise ValidationError(message, code=UNSEEN, params={"count": count})
