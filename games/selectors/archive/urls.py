"""The archive's addresses read as titles and go by ids, so renaming breaks none."""
from django.urls import reverse
from django.utils.text import slugify

from games.models.campaigns import Campaign
from games.models.scenes import Scene


def _build_slug(thing: Campaign | Scene) -> str:
    return f"{slugify(thing.title)[:60].strip('-_')}-{thing.pk}".lstrip("-")


def parse_slug_id(slug: str) -> str:
    return slug.rpartition("-")[2]


def get_story_url(campaign: Campaign, route: str = "story") -> str:
    return reverse(route, args=[_build_slug(campaign)])


def get_chapter_url(campaign: Campaign, scene: Scene) -> str:
    return reverse("chapter", args=[_build_slug(campaign), _build_slug(scene)])
