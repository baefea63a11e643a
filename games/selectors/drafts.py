"""Recognises a text that its writer has published from another tab or device."""
import re

from games.access.viewer import Viewer
from games.models.posts import Post
from games.models.scenes import Scene

MAX_COMPARED_POSTS = 10
# A shorter text occurs in an unrelated post by chance.
MIN_DISTINCTIVE_LENGTH = 15
MIN_DISTINCT_WORDS = 5
MIN_SHARED_FRACTION = 0.8

# Publishing adds its log entry's number to an inline roll.
_ROLL_NUMBER = re.compile(r" #[0-9.]+(?=\]\])")


def get_own_later_texts(viewer: Viewer, scene: Scene, position: int) -> list[str]:
    """The text and notes of the latest posts that `viewer` wrote after `position`."""
    posts = Post.objects.filter(
        item__scene=scene,
        item__position__gt=position,
        item__author=viewer.member_id,
        writer=viewer.member_id,
        deleted_by="",
    ).order_by("-item__position")
    sources = posts.values_list("text", "notes")[:MAX_COMPARED_POSTS]
    return [" ".join(source) for source in sources]


def _normalize(text: str) -> str:
    return " ".join(_ROLL_NUMBER.sub("", text).split())


def is_contained(draft: str, post: str) -> bool:
    """Whether all of `draft` is in `post`, so that deleting it loses nothing."""
    draft, post = _normalize(draft), _normalize(post)
    return (
        draft in post
        if len(draft) >= MIN_DISTINCTIVE_LENGTH
        else post.startswith(draft)
    )


def is_similar(draft: str, post: str) -> bool:
    """Whether `post` is probably `draft`, finished or corrected."""
    draft_words, post_words = (
        set(re.findall(r"\w+", each.casefold())) for each in (draft, post)
    )
    shared_count = len(draft_words & post_words)
    required_count = max(MIN_DISTINCT_WORDS, MIN_SHARED_FRACTION * len(draft_words))
    return shared_count >= required_count or is_contained(draft, post)
