from typing import Iterable

from games.core.search_text import split_words
from games.models.campaigns import Campaign, Tag
from rules.text import normalize_name


def get_tag_names(campaign: Campaign) -> list[str]:
    return list(campaign.tags.order_by("pk").values_list("name", flat=True))


def set_tags(campaign: Campaign, names: Iterable[str]) -> None:
    """It also renews the words that the archive finds the campaign by."""
    tags = {normalize_name(name): name for name in reversed(list(names))}
    campaign.tags.all().delete()
    Tag.objects.bulk_create(
        Tag(campaign=campaign, name=tags[key], folded=key) for key in reversed(tags)
    )
    text = " ".join([campaign.title, campaign.pitch, *tags])
    campaign.words = f" {' '.join(split_words(text))} "
    campaign.save(update_fields=["words"])
