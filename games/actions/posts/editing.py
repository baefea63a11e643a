"""Changing a post. Only those who can read the difference learn of it."""
from dataclasses import replace
from datetime import datetime
from typing import Mapping

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from games.access.post_permissions import require_changeable_post
from games.access.recruiting_permissions import require_undeclined_application
from games.access.scene_context import AudienceRequest, SceneContext, require_speaker
from games.access.viewer import GM_KEY, OPENED_KEY, Viewer
from games.access.visibility import get_audience_keys
from games.actions.locking import lock_and_reload
from games.actions.notifications.posts import notify_post_edited
from games.actions.posts import parts
from games.actions.scenes.audiences import create_audience, get_or_create_audience
from games.actions.storage import consume_storage
from games.actions.timeline import set_item_audience
from games.core.clock import get_time_after
from games.markup import inline_rolls
from games.markup.post_source import PostSource
from games.models.posts import Post
from games.models.scenes import Audience, AudienceKind
from games.realtime import events
from games.selectors.posts import recipients
from games.selectors.posts.recipients import Readers

STALE = "stale"
Version = tuple[PostSource, Mapping[int, Readers]]


def get_block_readers(post: Post) -> dict[int, tuple[str, Readers]]:
    """Each passage's names as typed, and whom they were taken for."""
    passages = post.parts.filter(revision=None, number__gt=0).select_related("audience")
    found = {}
    for part in passages:
        assert part.audience
        ids = get_audience_keys(part.audience.pk) - {GM_KEY, post.item.voice}
        found[part.number] = part.names, Readers(ids, part.audience.label)
    return found


def has_opened_secrets(post: Post) -> bool:
    passages = (
        readers.character_ids for _names, readers in get_block_readers(post).values()
    )
    return any(
        OPENED_KEY in keys
        for keys in (get_audience_keys(post.item.audience_id), *passages)
    )


def _get_change_audience(
    post: Post, before: Version, after: Version
) -> Audience | None:
    def get_visible_content(version: Version, key: str) -> object:
        post_source, readers = version
        labels = {n: r.label for n, r in readers.items() if key in r.character_ids}
        return post_source.split_visible_segments(labels)

    item = post.item
    if (before[0].text, before[0].notes) == (after[0].text, after[0].notes):
        return None
    if before[0].html({}) != after[0].html({}):
        return item.audience
    named = {
        k for _m, rs in (before, after) for r in rs.values() for k in r.character_ids
    }
    keys = {
        key
        for key in named
        if get_visible_content(before, key) != get_visible_content(after, key)
    }
    return create_audience(item.scene, AudienceKind.PASSAGES, {item.voice, *keys})


def _get_new_audience(
    scene_context: SceneContext, post: Post, address: AudienceRequest
) -> Audience:
    viewer, item = scene_context.viewer, post.item
    if viewer.is_gm:
        post.is_addressed_by_gm = item.author_id != viewer.member_id
    elif post.is_addressed_by_gm:
        raise PermissionDenied(_("The GM has chosen who reads this post."))
    else:
        require_speaker(scene_context, item.voice)
    return get_or_create_audience(scene_context, item.voice, address)


def _save_revision(post: Post, changed_for: Audience) -> None:
    fields = ("text", "html", "notes", "notes_html", "writer_id", "written_at")
    revision = post.revisions.create(
        audience_id=post.item.audience_id,
        changed_for=changed_for,
        **{field: getattr(post, field) for field in fields},
    )
    post.parts.filter(revision=None, number__gt=0).update(revision=revision, words="")


def edit_post(
    viewer: Viewer,
    post: Post,
    *,
    text: str,
    notes: str,
    address: AudienceRequest | None = None,
    written_at: datetime | None = None,
    is_worth_rereading: bool = False,
) -> None:
    """Change a post's words and, given an address, its readers."""
    post_source = PostSource(text, notes, post.rolls, bool(post.rolls)).validate()
    with lock_and_reload(viewer, post) as viewer:
        require_changeable_post(viewer, post.item)
        require_undeclined_application(viewer, post.item.scene)
        item, scene_context = post.item, SceneContext(viewer, post.item.scene)
        if post.deleted_by:
            raise PermissionDenied(_("This post has been deleted."))
        before = replace(post_source, text=post.text, notes=post.notes)
        if before != post_source and written_at not in (None, post.written_at):
            raise ValidationError(
                _(
                    "Someone edited this post meanwhile. Read its history, and save "
                    "again to replace their version."
                ),
                code=STALE,
            )
        inline_rolls.validate_no_new_rolls(post_source, before)
        parts.check_pictures(viewer, post_source)
        if address:
            post.addressed_to = _get_new_audience(scene_context, post, address)
        former = get_block_readers(post)
        keys, known = get_audience_keys(post.addressed_to_id), dict(former.values())
        readers = recipients.resolve(scene_context, post_source, keys, known)
        earlier = before, {number: former[number][1] for number in former}
        if changed_for := _get_change_audience(post, earlier, (post_source, readers)):
            consume_storage(viewer, text, notes)
            _save_revision(post, changed_for)
            vars(post).update(parts.build_post_fields(post_source))
            post.writer_id, post.written_at = viewer.member_id, get_time_after(
                post.written_at
            )
            audiences = parts.create_block_audiences(item.scene, item.voice, readers)
            parts.save_parts(post, post_source, audiences, post.parts.get(number=0))
        post.save()
        audience = parts.get_effective_audience(
            post.addressed_to, item.voice, post_source, readers
        )
        noticing = get_audience_keys(changed_for.pk) if changed_for else frozenset()
        if audience.pk != item.audience_id:
            # Passages come and go, and the readers of the others must not hear of it.
            is_quiet = audience.kind == item.audience.kind == AudienceKind.PASSAGES
            set_item_audience(
                item, audience.pk, noticing if is_quiet and not address else None
            )
        elif changed_for:
            events.publish_item_changed(item, only_keys=noticing)
        if changed_for:
            notify_post_edited(
                viewer,
                item,
                post_source,
                audiences,
                noticing=noticing,
                is_worth_rereading=is_worth_rereading,
            )
