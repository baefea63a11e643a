"""Imports all of a campaign but its timeline: people, sheets, scenes and pictures."""
from io import BytesIO
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from characters.ids import random_id
from characters.models import Character, Review, SheetVersion
from characters.picture_worker import check_stored
from characters.pictures import MAX_MEGABYTES, create_named_file, run_worker
from characters.rulebook import serialize_document
from games.access.viewer import GM_KEY, GROUP_KEYS, PUBLIC_KEYS, STORY_KEY
from games.actions.campaigns.tags import set_tags
from games.actions.fights.joining import MAX_COMBATANTS
from games.actions.scenes.audiences import create_audience
from games.markup.render import render
from games.models.campaigns import MAX_TAG, MAX_TAGS, Campaign, Status
from games.models.fights import Combatant, Fight, Phase
from games.models.handouts import Handout
from games.models.members import Membership, Role
from games.models.pending_actions import PendingActionKind
from games.models.pictures import Picture
from games.models.roster import CampaignCharacter
from games.models.scenes import Audience, AudienceKind, Scene, SceneKind
from games.models.sheets import Note
from games.selectors.sheets.house_rules import get_rulebook
from games.transfer import format
from games.transfer.record import Record
from games.transfer.zips import Reader
from rules.schema import apply_defaults, clean
from rules.systems import SYSTEMS


def build_campaign(record: Record, *, imported_entries: int) -> Campaign:
    """Private, with nobody in it: until its GM is admitted, no page can show it."""
    campaign = record.build_model(Campaign, imported_entries=imported_entries)
    with record.catch_malformed("pitch"):
        render(campaign.pitch)
    with record.catch_malformed("house_rules"):
        system = SYSTEMS[campaign.system]
        house = record.json("house_rules")
        campaign.house_rules = serialize_document(
            clean(system.get_house_schema(house), house)
        )
    if campaign.status in (Status.PAUSED, Status.FINISHED):
        campaign.paused_at = timezone.now()
    campaign.save()
    return campaign


class CampaignImporter:
    def __init__(self, reader: Reader, campaign: Campaign, record: Record) -> None:
        self.reader, self.campaign, self._record = reader, campaign, record
        # Ids here, by their names in the archive.
        self.members: dict[Any, str] = {}
        self.characters: dict[Any, str] = {}
        self.scenes: dict[int, Scene] = {}
        self.pictures: dict[str, str] = {}
        self.keys: dict[Any, str] = {key: key for key in GROUP_KEYS}
        self._files_used: set[str] = set()

    def load(self) -> None:
        record, campaign = self._record, self.campaign
        tags = record.get("tags", list)
        record.require(len(tags) <= MAX_TAGS, "tags")
        set_tags(
            campaign,
            [Record({"tag": t}, record.place).text("tag", MAX_TAG) for t in tags],
        )
        campaign.cover = self._import_picture(record, "cover")
        campaign.save(update_fields=["cover"])
        for name, add in [
            ("members", self._import_member),
            ("characters", self._import_character),
            ("scenes", self._import_scene),
            ("pictures", self._post_picture),
            ("handouts", self._import_handout),
        ]:
            records = record.get_list(name, self.reader.limits.list_length)
            for number, each in enumerate(records, start=1):
                with transaction.atomic():
                    add(number, each)
        self._import_sheets()

    def _import_picture(self, record: Record, name: str) -> File | None:
        """As a picture of ours would be, or not at all."""
        if record.values.get(name) is None:
            return None
        path = record.text(name)
        # Or a small archive could fill the disk with copies.
        record.require(path not in self._files_used, name)
        self._files_used.add(path)
        content = self.reader.file(path, MAX_MEGABYTES * 2**20)
        with record.catch_malformed(name):
            run_worker(check_stored, BytesIO(content))
        return create_named_file(content, self.campaign.directory)

    def read_keys(self, record: Record, name: str) -> frozenset[str]:
        return frozenset(
            record.get_referenced(k, self.keys, name) for k in record.get(name, list)
        )

    def _import_member(self, number: int, record: Record) -> None:
        member = record.build_model(
            Membership,
            campaign=self.campaign,
            role=Role.PLAYER,
            is_imported=True,
            left_at=timezone.now(),
        )
        member.save(force_insert=True)
        self.keys[f"member:{number}"] = self.members[f"member:{number}"] = member.pk

    def _import_character(self, number: int, record: Record) -> None:
        character = record.build_model(
            Character, portrait=self._import_picture(record, "portrait")
        )
        player_id = record.get_choice("player", {None: None, **self.members})
        campaign_character = record.build_model(
            CampaignCharacter,
            campaign=self.campaign,
            character=character,
            player_id=player_id,
        )
        record.require(not (campaign_character.is_npc and player_id), "player")
        character.save(force_insert=True)
        campaign_character.save(force_insert=True)
        if review := record.get_optional_object("review"):
            review.build_model(Review, character=character).save(force_insert=True)
        if notes := record.text("gm_notes", 50_000):
            Note.objects.create(character=character, key=GM_KEY, text=notes)
        key = f"character:{number}"
        self.keys[key] = self.characters[key] = character.pk

    def _import_scene(self, number: int, record: Record) -> None:
        scene = record.build_model(Scene, campaign=self.campaign, position=number)
        record.require(scene.kind != SceneKind.APPLICATION, "kind")
        scene.save(force_insert=True)
        everyone = record.get_object("audience")
        kind = everyone.build_model(Audience).kind
        keys = self.read_keys(everyone, "keys")
        everyone.require(kind in (AudienceKind.EVERYONE, AudienceKind.PRESENT), "kind")
        # What is written here next must not reach more readers than the page says.
        is_for_all = scene.is_story and kind == AudienceKind.EVERYONE
        public = {STORY_KEY} if is_for_all else set()
        everyone.require(keys & PUBLIC_KEYS == public, "keys")
        create_audience(scene, kind, keys, is_current=True)
        self.scenes[number] = scene
        if fight := record.get_optional_object("fight"):
            record.require(scene.is_story, "fight")
            self._import_fight(scene, fight)

    def _replace_keys(self, values: dict[str, Any]) -> dict[str, Any]:
        return {
            name: self.characters.get(value, value) if isinstance(value, str) else value
            for name, value in values.items()
        }

    def _import_fight(self, scene: Scene, record: Record) -> None:
        fight = record.build_model(
            Fight, scene=scene, map=self._import_picture(record, "map")
        )
        fight.save(force_insert=True)
        groups: dict[int, str] = {}
        seated = set()
        for position, each in enumerate(record.get_list("combatants", MAX_COMBATANTS)):
            character_id = each.get_choice("character", self.characters)
            each.require(character_id not in seated, "character")
            seated.add(character_id)
            combatant = each.build_model(
                Combatant,
                fight=fight,
                character_id=character_id,
                position=position,
                group=groups.setdefault(each.get("group", int), random_id()),
                memory=self._replace_keys(each.json("memory")),
                ordered_action=self._replace_keys(each.json("ordered_action")),
            )
            combatant.save(force_insert=True)
            if combatant.phase == Phase.UP:
                scene.pending_actions.create(
                    kind=PendingActionKind.TURN, character_id=character_id
                )

    def _post_picture(self, number: int, record: Record) -> None:
        if file := self._import_picture(record, "file"):
            uploader_id = record.get_referenced("member:1", self.members, "members")
            picture = Picture.objects.create(uploader_id=uploader_id, file=file)
            self.pictures[format.encode_picture_id(number)] = picture.pk

    def _import_handout(self, number: int, record: Record) -> None:
        text, image = record.text("text"), self._import_picture(record, "image")
        with record.catch_malformed("text"):
            html = render(text)
        handout = record.build_model(
            Handout, campaign=self.campaign, text=text, html=html, image=image
        )
        handout.save(force_insert=True)
        for key in () if handout.is_note else self.read_keys(record, "shown_to"):
            handout.grants.create(key=key)

    def _import_sheets(self) -> None:
        schema, latest = get_rulebook(self.campaign).schema, dict[str, int]()
        for place, values, _size in self.reader.lines(format.SHEETS):
            record = Record(values, place)
            character_id = record.get_choice("character", self.characters)
            with record.catch_malformed("sheet"):
                cleaned = clean(schema, record.json("sheet"))
                # What is stored is read without cleaning, so it must be clean already.
                record.require(
                    apply_defaults(schema, values["sheet"]) == cleaned, "sheet"
                )
            version = record.build_model(
                SheetVersion,
                character_id=character_id,
                document=serialize_document(values["sheet"]),
            )
            record.require(version.number > latest.get(character_id, 0), "number")
            latest[character_id] = version.number
            # Its history marks what is no later than the campaign as imported.
            version.created_at = min(version.created_at, self.campaign.created_at)
            version.save(force_insert=True)
