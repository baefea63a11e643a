"""Publishing a post."""
from typing import Collection, Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.access.scene_context import AudienceRequest, SceneContext, require_speaker
from games.access.viewer import GM_KEY, Viewer
from games.actions.dice.rolls import require_rollable_scene
from games.actions.drafts.post_drafts import resolve_published_drafts
from games.actions.locking import lock_and_reload
from games.actions.notifications.posts import notify_post_created
from games.actions.pending_actions.lifecycle import ReplyRequest, update_after_post
from games.actions.posts import inline_rolls, parts
from games.actions.reading import record_own_post
from games.actions.scenes.audiences import get_or_create_audience
from games.actions.storage import consume_storage
from games.actions.timeline import add_item, find_duplicate_item
from games.markup.inline_rolls import parse_inline_rolls
from games.markup.post_source import PostSource
from games.markup.render import render
from games.models.posts import Post
from games.models.scenes import Audience, Scene
from games.models.timeline import Item
from games.selectors.posts import recipients
from games.selectors.posts.unseen import require_no_unseen_posts


def create_post(
    viewer: Viewer,
    scene: Scene,
    *,
    voice: str,
    text: str,
    notes: str = "",
    alias: str = "",
    address: AudienceRequest = AudienceRequest(),
    expectation: ReplyRequest = ReplyRequest(),
    narrated_ids: Collection[str] = (),
    read_to: int | None = None,
    nonce: str = "",
    submission: str | None = None,
) -> Item:
    """`read_to` is the position of the last post that its writer has seen."""
    post_source = PostSource(text, notes).validate()
    has_rolls = bool(parse_inline_rolls(post_source))
    if alias and voice != GM_KEY:
        raise ValidationError(
            _("To give a name to a passing NPC, write as the narrator.")
        )
    with lock_and_reload(viewer, scene) as viewer:
        if first := find_duplicate_item(viewer, submission):
            return first
        if has_rolls:
            require_rollable_scene(viewer, scene)
        scene_context = SceneContext(viewer, scene)
        require_speaker(scene_context, voice)
        consume_storage(viewer, text, notes)
        asked = get_or_create_audience(scene_context, voice, address)
        readers = recipients.resolve(
            scene_context, post_source, scene_context.get_requested_keys(voice, address)
        )
        parts.check_pictures(viewer, post_source)
        if read_to is not None:
            require_no_unseen_posts(viewer, scene, read_to, f"{text} {notes}")
        audience = parts.get_effective_audience(asked, voice, post_source, readers)
        item = add_item(
            scene_context,
            voice=voice,
            address=audience,
            alias=alias,
            submission=submission,
        )
        if scene.is_story:
            update_after_post(scene_context, item, expectation, narrated_ids)
        audiences = parts.create_block_audiences(scene, voice, readers)
        # The dice come last, when nothing is left to refuse.
        if has_rolls:
            cards = {0: audience} | audiences
            post_source = inline_rolls.roll_inline_dice(
                scene_context, item, post_source, cards, nonce
            )
        attach_post(item, post_source, audiences, addressed_to=asked)
        record_own_post(viewer, item)
        resolve_published_drafts(viewer, scene, text, notes)
    return item


def parse_prepared_text(text: str) -> PostSource:
    """A text that the server will post for the GM. It has no passages and no dice."""
    render(text)
    return PostSource(text, has_dice=False)


def attach_post(
    item: Item,
    post_source: PostSource,
    audiences: Mapping[int, Audience] | None = None,
    *,
    addressed_to: Audience | None = None,
) -> None:
    post = Post.objects.create(
        item=item,
        addressed_to=addressed_to or item.audience,
        writer_id=item.author_id,
        written_at=item.created_at,
        **parts.build_post_fields(post_source),
    )
    parts.save_parts(post, post_source, audiences or {})
    notify_post_created(item, post_source, audiences or {})
