"""A deleted post stays readable to its author and the GMs, and can be restored."""
from games.access.post_permissions import (
    is_own_post,
    require_changeable_post,
    require_restorable_post,
)
from games.access.recruiting_permissions import require_undeclined_application
from games.access.viewer import Viewer, get_member_viewers
from games.access.visibility import get_audience_keys
from games.actions.locking import lock_and_reload, lock_campaign
from games.actions.scenes.audiences import create_audience
from games.actions.timeline import set_item_audience
from games.models.posts import Deleter, Post
from games.models.roster import CampaignCharacter
from games.models.scenes import AudienceKind
from games.models.timeline import Item
from games.realtime import events

# A later deletion replaces an earlier one only if fewer people can undo it.
_PRECEDENCE = ["", Deleter.AUTHOR, Deleter.GM, Deleter.ADMINISTRATOR]


def delete_post(viewer: Viewer, post: Post) -> None:
    with lock_and_reload(viewer, post) as viewer:
        require_changeable_post(viewer, post.item)
        is_own = is_own_post(viewer, post.item)
        soft_delete_post(post, by=Deleter.AUTHOR if is_own else Deleter.GM)


def restore_post(viewer: Viewer, post: Post) -> None:
    with lock_and_reload(viewer, post) as viewer:
        require_restorable_post(viewer, post.item, post.deleted_by)
        require_undeclined_application(viewer, post.item.scene)
        undelete_post(post)


def soft_delete_post(post: Post, *, by: Deleter) -> None:
    campaign = post.item.scene.campaign
    with lock_campaign(campaign):
        post = _reload_post(post)
        if _PRECEDENCE.index(by) <= _PRECEDENCE.index(post.deleted_by):
            return
        item = post.item
        post.previous_deleter, post.deleted_by = post.deleted_by, by
        post.restores_to_id = post.restores_to_id or item.audience_id
        post.save(update_fields=["previous_deleter", "deleted_by", "restores_to"])
        has_author = any(
            is_own_post(each, item) for each in get_member_viewers(campaign).values()
        )
        _narrow_audience(item, includes_voice=has_author)
        _publish_pending_replies(item)


def undelete_post(post: Post) -> None:
    with lock_campaign(post.item.scene.campaign):
        post = _reload_post(post)
        if audience_id := post.restores_to_id:
            post.previous_deleter, post.deleted_by, post.restores_to = "", "", None
            post.save(update_fields=["previous_deleter", "deleted_by", "restores_to"])
            set_item_audience(post.item, audience_id)
            _publish_pending_replies(post.item)


def undo_take_down(post: Post) -> None:
    """Undo the administrator's deletion only: one made before it still holds."""
    with lock_campaign(post.item.scene.campaign):
        post = _reload_post(post)
        if post.deleted_by != Deleter.ADMINISTRATOR:
            return
        if post.previous_deleter:
            post.deleted_by, post.previous_deleter = post.previous_deleter, ""
            post.save(update_fields=["previous_deleter", "deleted_by"])
            events.publish_item_changed(post.item)
        else:
            undelete_post(post)


def restrict_deleted_posts(campaign_character: CampaignCharacter) -> None:
    """Let the character's new player read only the deleted posts that they wrote."""
    deleted = Item.objects.filter(
        character=campaign_character.pk, post__restores_to__isnull=False
    )
    for item in deleted.select_related("scene"):
        is_own = item.author_id == campaign_character.player_id
        if is_own != (item.voice in get_audience_keys(item.audience_id)):
            _narrow_audience(item, includes_voice=is_own)


def _narrow_audience(item: Item, *, includes_voice: bool) -> None:
    keys = [item.voice] if includes_voice else []
    set_item_audience(item, create_audience(item.scene, AudienceKind.GM, keys).pk)


def _publish_pending_replies(item: Item) -> None:
    """The replies owed to a deleted post stay in the database, and are not shown."""
    if owing := {
        pending_action.character_id
        for pending_action in item.pending_actions.all()
        if pending_action.character_id
    }:
        events.publish_scene_changed(item.scene, owing)


def _reload_post(post: Post) -> Post:
    return Post.objects.select_related("item__scene").get(pk=post.pk)
