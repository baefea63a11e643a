"""Opening secrets to all who read the story. What is written later stays secret."""
from typing import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from games.access.permissions import require_gm
from games.access.viewer import OPENED_KEY, STORY_KEY, Viewer
from games.access.visibility import get_audience_keys, select_visible_items
from games.actions.locking import lock_and_reload
from games.actions.scenes.audiences import create_audience, grant
from games.models.campaigns import Campaign
from games.models.pending_actions import PendingActionKind
from games.models.posts import Part, Post
from games.models.scenes import Audience, Grant
from games.models.timeline import Item
from games.realtime import events
from games.selectors.archive.secrets import Secrets, is_open, select_closed_audiences
from games.selectors.timeline.rows import TimelineRow, load_rows

PREVIEW_SIZE = 50


def _set_apart(item: Item, with_ids: Collection[str] = ()) -> str:
    """Give it the same readers in an audience that the rest of its scene is not in."""
    shared = item.audience
    own = create_audience(
        item.scene, shared.kind, get_audience_keys(shared.pk), label=shared.label
    )
    Item.objects.filter(pk__in=[item.pk, *with_ids], audience=shared).update(
        audience=own
    )
    Post.objects.filter(pk=item.pk, addressed_to=shared).update(addressed_to=own)
    return own.pk


def _select_opened_grants(campaign: Campaign) -> QuerySet[Grant]:
    return Grant.objects.filter(audience__scene__campaign=campaign, key=OPENED_KEY)


def _open(campaign: Campaign, secrets: Secrets) -> QuerySet[Item]:
    """The items that the public gains, in whole or in part."""
    if post := secrets.post:
        for item in Item.objects.filter(~is_open("audience"), pk=post.pk):
            _set_apart(item, [roll["card"] for roll in post.rolls.values()])
    closed = select_closed_audiences(campaign, secrets)
    # A request for a roll stays closed until it is made, for the same readers.
    asking = Item.objects.filter(
        audience__in=closed, pending_actions__kind=PendingActionKind.ROLL
    )
    waiting = [_set_apart(item) for item in asking.distinct()]
    audiences = list(closed.exclude(pk__in=waiting).select_related("scene"))
    for audience in audiences:
        if audience.is_current:
            Audience.objects.filter(pk=audience.pk).update(is_current=False)
            keys = get_audience_keys(audience.pk)
            create_audience(audience.scene, audience.kind, keys, is_current=True)
    last = Grant.objects.aggregate(last=Max("pk"))["last"]
    grant(audiences, [OPENED_KEY])
    for scene in {audience.scene for audience in audiences}:
        events.publish_scene_changed(scene, [STORY_KEY])
    new = _select_opened_grants(campaign).filter(pk__gt=last).values("audience")
    passages = Part.objects.filter(audience__in=new, revision=None).values("post")
    return select_visible_items(Viewer(campaign, is_preview=True)).filter(
        Q(audience__in=new) | Q(pk__in=passages)
    )


def open_secrets(viewer: Viewer, secrets: Secrets, seen: int | None = None) -> None:
    """`seen` is how many items the GM's preview had."""
    with lock_and_reload(viewer, *secrets.instances) as viewer:
        require_gm(viewer)
        gained = _open(viewer.campaign, secrets)
        if seen not in (None, gained.count()):
            raise ValidationError(
                _(
                    "This has changed since your preview, so nothing was opened. "
                    "Look again."
                )
            )


def preview_opening(
    viewer: Viewer, secrets: Secrets, start: int
) -> tuple[list[TimelineRow], int]:
    """What the public would gain, and how many. It is opened, read and undone."""
    with lock_and_reload(viewer, *secrets.instances) as viewer:
        require_gm(viewer)
        gained = _open(viewer.campaign, secrets).order_by("scene__position", "position")
        public = Viewer(viewer.campaign, is_preview=True)
        found = load_rows(public, gained[start : start + PREVIEW_SIZE]), gained.count()
        transaction.set_rollback(True)
        return found


def has_opened_secrets(campaign: Campaign) -> bool:
    return _select_opened_grants(campaign).exists()


def close_secrets(viewer: Viewer) -> None:
    with lock_and_reload(viewer) as viewer:
        require_gm(viewer)
        scenes = list(
            viewer.campaign.scenes.filter(audiences__grants__key=OPENED_KEY).distinct()
        )
        _select_opened_grants(viewer.campaign).delete()
        for scene in scenes:
            events.publish_scene_readers_changed(scene, [OPENED_KEY])
