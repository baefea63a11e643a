from typing import NamedTuple

from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import PUBLIC_KEYS
from games.markup import inline_rolls
from games.markup.post_source import PostSource
from games.selectors.posts import recipients


class Preview(NamedTuple):
    html: str
    notes_html: str
    # Of the open text: None for everyone in the scene, and empty for the GM alone.
    names: str | None
    is_public: bool
    is_all_secret: bool


def preview_of(
    scene_context: SceneContext,
    post_source: PostSource,
    keys: frozenset[str],
    known: dict[str, recipients.Readers] | None = None,
) -> Preview:
    """As its writer will see it, with who reads what. It rolls nothing."""
    readers = recipients.resolve(scene_context, post_source.validate(), keys, known)
    html, notes_html = post_source.html({n: readers[n].label for n in readers})
    is_for_all = keys == scene_context.everyone.keys and not scene_context.is_restricted
    is_open = not keys.isdisjoint(PUBLIC_KEYS)
    return Preview(
        html,
        notes_html,
        None if is_for_all or is_open else scene_context.format_names(keys),
        is_open
        and scene_context.viewer.campaign.is_public
        and not scene_context.scene.is_excluded_from_archive,
        post_source.is_all_secret,
    )


def preview_new(
    scene_context: SceneContext,
    *,
    voice: str,
    text: str,
    notes: str,
    address: AudienceRequest
) -> Preview:
    post_source = PostSource(text, notes).validate()
    inline_rolls.parse_inline_rolls(post_source)
    return preview_of(
        scene_context, post_source, scene_context.get_requested_keys(voice, address)
    )
