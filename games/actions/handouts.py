from datetime import datetime
from typing import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.pictures import discard
from games.access.permissions import require_gm
from games.access.viewer import TABLE_KEY, Viewer
from games.actions.locking import lock_and_reload
from games.actions.notifications.badges import update_badges_on_exit
from games.actions.notifications.lifecycle import notify
from games.actions.storage import consume_storage
from games.markup.render import render
from games.models.handouts import Handout
from games.models.notifications import Notice, NoticeKind

STALE = "stale"


def save_handout(
    viewer: Viewer,
    handout: Handout,
    *,
    title: str,
    text: str,
    written_at: datetime | None = None,
    image: File | None = None,
    remove_image: bool = False,
) -> None:
    """Create or change `handout`. Saving a new one again does nothing."""
    html, is_new = render(text), handout._state.adding
    with lock_and_reload(viewer, *([] if is_new else [handout])) as viewer:
        require_gm(viewer)
        if is_new and Handout.objects.filter(pk=handout.pk).exists():
            return
        if not is_new and written_at not in (None, handout.written_at):
            raise ValidationError(
                _(
                    "Someone edited this meanwhile. Read it in another tab, and save "
                    "again to replace their version."
                ),
                code=STALE,
            )
        consume_storage(viewer, text, image)
        if image or remove_image:
            discard(handout.image)
            handout.image = image
        handout.title, handout.text, handout.html = title, text, html
        handout.written_at = timezone.now()
        handout.save()


def require_showable_handout(viewer: Viewer, handout: Handout) -> None:
    require_gm(viewer)
    if handout.is_note:
        raise PermissionDenied(_("A private note is never shown."))


def get_possible_readers(viewer: Viewer) -> dict[str, str]:
    party = viewer.campaign.campaign_characters.filter(is_npc=False).order_by(
        "character__name"
    )
    names = {str(pk): name for pk, name in party.values_list("pk", "character__name")}
    return {TABLE_KEY: _("The whole table")} | names


def show_handout(viewer: Viewer, handout: Handout, keys: Collection[str]) -> None:
    """To these, and no longer to anyone else."""
    with lock_and_reload(viewer, handout) as viewer:
        require_showable_handout(viewer, handout)
        with update_badges_on_exit(Notice.objects.filter(handout=handout)):
            handout.grants.exclude(key__in=keys).delete()
        shown = set(handout.grants.values_list("key", flat=True))
        new = get_possible_readers(viewer).keys() & set(keys) - shown
        for key in new:
            handout.grants.create(key=key)
        notify(
            viewer.campaign,
            NoticeKind.HANDOUT,
            new,
            but=[viewer.member_id],
            handout=handout,
        )


def delete_handout(viewer: Viewer, handout: Handout) -> None:
    with lock_and_reload(viewer, handout) as viewer:
        require_gm(viewer)
        discard(handout.image)
        with update_badges_on_exit(Notice.objects.filter(handout=handout)):
            handout.delete()
