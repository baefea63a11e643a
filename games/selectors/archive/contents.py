"""A story's chapters and cast, for the archive and for books."""
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum

from games.access.viewer import Viewer
from games.access.visibility import (
    select_visible_campaign_characters,
    select_visible_items,
    select_visible_scenes,
)
from games.models.roster import CampaignCharacter
from games.models.scenes import Scene, SceneKind

WORDS_A_MINUTE = 220


class Chapter(NamedTuple):
    scene: Scene
    words: int


def estimate_reading_minutes(words: int) -> int:
    return max(1, round(words / WORDS_A_MINUTE))


def select_chapters(viewer: Viewer) -> QuerySet[Scene]:
    """The story. Outside the table, then any table talk that the GM has opened."""
    kinds = [SceneKind.STORY, *([] if viewer.is_participant else [SceneKind.TALK])]
    return (
        select_visible_scenes(viewer)
        .filter(kind__in=kinds)
        .order_by("kind", "position")
    )


def list_contents(viewer: Viewer) -> list[Chapter]:
    counts: Any = (
        select_visible_items(viewer)
        .values_list("scene")
        .annotate(Sum("post__word_count"))
    )
    words = dict(counts)
    return [
        Chapter(s, words[s.pk] or 0) for s in select_chapters(viewer) if s.pk in words
    ]


def select_archive_characters(viewer: Viewer) -> QuerySet[CampaignCharacter]:
    campaign_characters = select_visible_campaign_characters(viewer).filter(
        is_extra=False
    )
    return campaign_characters.select_related("character", "player").order_by(
        "is_npc", "character__name", "pk"
    )
