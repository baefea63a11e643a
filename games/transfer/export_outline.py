"""Exports all of a campaign but its timeline, and names things by their place."""
import json
from typing import Any, Iterable, Iterator

from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.db.models.fields.files import FieldFile

from characters.models import SheetVersion
from characters.pictures import is_stored
from games.access.viewer import GM_KEY, GROUP_KEYS
from games.actions.campaigns.tags import get_tag_names
from games.markup.inline import PICTURE
from games.models.campaigns import Campaign
from games.models.fights import Fight
from games.models.members import Membership
from games.models.pictures import Picture
from games.models.posts import Part, Post, Revision
from games.models.roster import CampaignCharacter
from games.models.scenes import Audience, Scene, SceneKind
from games.models.sheets import Note
from games.models.timeline import Item
from games.selectors.sheets.house_rules import get_rulebook
from games.transfer import zips
from games.transfer.format import encode_picture_id, serialize_fields


def _assign_names(prefix: str, rows: Iterable[Any]) -> dict[str, str]:
    return {row.pk: f"{prefix}:{number}" for number, row in enumerate(rows, start=1)}


def _select_campaign_characters(campaign: Campaign) -> QuerySet:
    campaign_characters = campaign.campaign_characters.select_related(
        "character__review"
    )
    # Namesakes too must come in an order that no id decides.
    return campaign_characters.annotate(
        born_at=Min("character__versions__created_at")
    ).order_by("character__name", "born_at", "is_retired", "character__description")


def _select_members(campaign: Campaign, items: QuerySet[Item]) -> QuerySet[Membership]:
    """Those who have left a trace in it."""
    me = OuterRef("pk")
    return campaign.memberships.filter(
        Q(Exists(items.filter(author=me)))
        | Q(Exists(Post.objects.filter(writer=me, item__in=items)))
        | Q(Exists(Revision.objects.filter(writer=me, post__item__in=items)))
        | Q(Exists(campaign.campaign_characters.filter(player=me)))
    ).order_by("joined_at", "name")


class CampaignExporter:
    def __init__(self, campaign: Campaign, writer: zips.Writer) -> None:
        self.campaign, self.writer = campaign, writer
        # An application is between one person and the GM, and no part of the story.
        scenes = campaign.scenes.exclude(kind=SceneKind.APPLICATION)
        self.scenes = list(scenes.order_by("position"))
        self.items = Item.objects.filter(scene__in=scenes)
        self.campaign_characters = list(_select_campaign_characters(campaign))
        self.members = list(_select_members(campaign, self.items))
        shown = Part.objects.filter(post__item__in=self.items).values("pictures")
        self.pictures = list(
            Picture.objects.filter(pk__in=shown).order_by("created_at")
        )
        self.picture_ids = {
            p.pk: encode_picture_id(n) for n, p in enumerate(self.pictures, 1)
        }
        self.keys: dict[Any, str] = {key: key for key in GROUP_KEYS}
        self.keys |= _assign_names("member", self.members) | _assign_names(
            "character", self.campaign_characters
        )

    def _add_file(self, name: str, file: FieldFile) -> str | None:
        if not is_stored(file):
            return None
        path = f"images/{name.replace(':', '-')}.webp"
        with file.open() as stored:
            self.writer.file(path, stored.read())
        return path

    def _serialize_keys(self, keys: Iterable[str]) -> list[str]:
        return sorted(self.keys[key] for key in keys if key in self.keys)

    def audiences(self, ids: Iterable[Any]) -> dict[Any, dict[str, Any]]:
        audiences = Audience.objects.filter(pk__in=set(ids)).prefetch_related("grants")
        return {
            each.pk: serialize_fields(each)
            | {"keys": self._serialize_keys(g.key for g in each.grants.all())}
            for each in audiences
        }

    def text(self, text: str) -> str:
        nowhere = encode_picture_id(0)
        return PICTURE.sub(
            lambda m: m[0].replace(m[1], self.picture_ids.get(m[1], nowhere)), text
        )

    def _replace_ids(self, values: dict[str, Any]) -> dict[str, Any]:
        """A fight's memories and orders name opponents by their ids."""
        return {
            name: self.keys.get(value, value) if isinstance(value, str) else value
            for name, value in sorted(values.items())
        }

    def _serialize_character(
        self, campaign_character: CampaignCharacter
    ) -> dict[str, Any]:
        character, key = campaign_character.character, self.keys[campaign_character.pk]
        notes = Note.objects.filter(character=character, key=GM_KEY).first()
        return {
            **serialize_fields(character),
            **serialize_fields(campaign_character),
            "player": self.keys.get(campaign_character.player_id),
            "portrait": self._add_file(key, character.portrait),
            "review": serialize_fields(character.review)
            if hasattr(character, "review")
            else None,
            "gm_notes": notes.text if notes else "",
        }

    def _serialize_fight(self, number: int, fight: Fight) -> dict[str, Any]:
        combatants = list(fight.combatants.order_by("position"))
        groups = list(dict.fromkeys(each.group for each in combatants))
        return serialize_fields(fight) | {
            "map": self._add_file(f"map:{number}", fight.map),
            "combatants": [
                serialize_fields(each)
                | {
                    "character": self.keys[each.character_id],
                    "group": groups.index(each.group),
                    "memory": self._replace_ids(each.memory),
                    "ordered_action": self._replace_ids(each.ordered_action),
                }
                for each in combatants
            ],
        }

    def _serialize_scene(self, number: int, scene: Scene) -> dict[str, Any]:
        current = scene.audiences.get(is_current=True).pk
        fight = Fight.objects.filter(scene=scene).first()
        return serialize_fields(scene) | {
            "audience": self.audiences([current])[current],
            "fight": fight and self._serialize_fight(number, fight),
        }

    def record(self) -> dict[str, Any]:
        campaign = self.campaign
        handouts = campaign.handouts.order_by("written_at").prefetch_related("grants")
        return serialize_fields(campaign) | {
            "tags": get_tag_names(campaign),
            "house_rules": get_rulebook(campaign).house,
            "cover": self._add_file("cover", campaign.cover),
            "members": [serialize_fields(member) for member in self.members],
            "characters": [
                self._serialize_character(campaign_character)
                for campaign_character in self.campaign_characters
            ],
            "scenes": [
                self._serialize_scene(*each) for each in enumerate(self.scenes, start=1)
            ],
            "pictures": [
                {"file": self._add_file(f"picture:{number}", picture.file)}
                for number, picture in enumerate(self.pictures, start=1)
            ],
            "handouts": [
                serialize_fields(handout)
                | {
                    "text": handout.text,
                    "image": self._add_file(f"handout:{number}", handout.image),
                    "shown_to": self._serialize_keys(
                        each.key for each in handout.grants.all()
                    ),
                }
                for number, handout in enumerate(handouts, start=1)
            ],
        }

    def sheets(self) -> Iterator[dict[str, Any]]:
        for campaign_character in self.campaign_characters:
            versions = SheetVersion.objects.filter(
                character=campaign_character.pk
            ).order_by("number")
            for version in versions.iterator(400):
                sheet = json.loads(version.document)
                yield {
                    "character": self.keys[campaign_character.pk],
                    **serialize_fields(version),
                    "sheet": sheet,
                }
