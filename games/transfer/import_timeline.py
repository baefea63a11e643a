"""Imports posts and cards. Their HTML is drawn anew, never read from a file."""
import re
from collections import defaultdict
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from games.access.viewer import GM_KEY
from games.actions.posts import parts
from games.core.search_text import build_search_text
from games.markup.inline import PICTURE
from games.markup.post_source import PostSource
from games.markup.render import check_size, extract_plain_text, render
from games.markup.secret_blocks import MAX_PASSAGES
from games.models.dice import Roll
from games.models.pending_actions import PendingAction, PendingActionKind
from games.models.posts import Part, Post, Revision
from games.models.roll_requests import Call
from games.models.rulings import StandingSuccess
from games.models.scenes import Audience, AudienceKind, Grant, Scene
from games.models.sheets import Challenge
from games.models.timeline import Item
from games.transfer.format import encode_picture_id
from games.transfer.import_outline import CampaignImporter
from games.transfer.record import Record
from rules.grades import Grade

MAX_AWAITED = 200
_NOWHERE = encode_picture_id(0)
_AWAITED = {
    kind.value: kind for kind in PendingActionKind if kind != PendingActionKind.TURN
}
# In the order that lets each point to those before it.
_MODELS = (
    Audience,
    Grant,
    Item,
    Post,
    Revision,
    Part,
    Call,
    Challenge,
    PendingAction,
    StandingSuccess,
)


class Card(NamedTuple):
    """It waits for the log, which says what it shows."""

    roll: Roll
    seq: int
    hidden_seq: int | None


class Timeline:
    def __init__(self, outline: CampaignImporter, card_ids: dict[int, str]) -> None:
        self.outline = outline
        self.card_ids = card_ids
        self.cards: list[Card] = []
        self._pending: dict[type, list[Any]] = defaultdict(list)
        self._shown: list[tuple[Part, set[Any]]] = []
        self._last = 0, -1
        self._audiences: dict[tuple, str] = {}
        self._standing: set[tuple] = set()
        self._pictures = set(outline.pictures.values())

    def _add(self, row: Any) -> Any:
        self._pending[type(row)].append(row)
        return row

    def flush(self) -> None:
        """One short transaction, so that other writers get their turns."""
        with transaction.atomic():
            for model in _MODELS:
                model.objects.bulk_create(self._pending.pop(model, []))
            for part, pictures in self._shown:
                part.pictures.set(pictures)
        self._shown.clear()

    def _import_audience(
        self, scene: Scene, record: Record, part: Part | None = None
    ) -> str:
        # Version 0.1.0 could export this kind for the speaker and the GMs.
        if record.values.get("kind") == "unchanged":
            record.values["kind"] = AudienceKind.GM.value
        audience = record.build_model(Audience, scene=scene)
        keys = self.outline.read_keys(record, "keys") | {GM_KEY}
        # Secrets share no audience: the GM can open one and not another, or its draft.
        is_shared = audience.kind in (AudienceKind.EVERYONE, AudienceKind.PRESENT)
        owner = scene.pk if is_shared else self._last
        passage = part and (self._last, part.revision_id, part.number)
        same = owner, passage, audience.kind, audience.label, keys
        if same not in self._audiences:
            self._audiences[same] = self._add(audience).pk
            for key in keys:
                self._add(Grant(audience=audience, key=key))
        return self._audiences[same]

    def add(self, record: Record) -> None:
        outline = self.outline
        scene = record.get_choice("scene", outline.scenes)
        author_id = record.get_choice("author", outline.members)
        voices = {GM_KEY: GM_KEY, record.values["author"]: author_id}
        is_character = record.text("voice") not in voices
        voice = record.get_choice(
            "voice", outline.characters if is_character else voices
        )
        item = record.build_model(
            Item,
            scene=scene,
            author_id=author_id,
            voice=voice,
            character_id=voice if is_character else None,
        )
        record.require((scene.position, item.position) > self._last, "position")
        self._last = scene.position, item.position
        item.audience_id = self._import_audience(scene, record.get_object("audience"))
        if "post" in record.values:
            self._post(item, record.get_object("post"))
        else:
            self._import_card(item, record.get_object("card"))
        self._add(item)
        for awaited in record.get("awaits", list)[:MAX_AWAITED]:
            self._import_pending_action(item, record, awaited)

    def _import_pending_action(self, item: Item, record: Record, awaited: Any) -> None:
        record.require(isinstance(awaited, list) and len(awaited) == 2, "awaits")
        outline = self.outline
        card = {} if "post" in record.values else record.values["card"]
        kind = record.get_referenced(awaited[0], _AWAITED, "awaits")
        who = record.get_referenced(
            awaited[1], {GM_KEY: None, **outline.characters}, "awaits"
        )
        if kind == PendingActionKind.ROLL:
            asks = card.get("call") or card.get("challenge")
            record.require(who and asks, "awaits")
        elif kind != PendingActionKind.POST:
            record.require(card and not who, "awaits")
        pending_action = self._add(
            PendingAction(scene=item.scene, kind=kind, item=item, character_id=who)
        )
        pending_action.since = item.created_at
        if kind == PendingActionKind.POST and who:
            pending_action.due_at = timezone.now() + outline.campaign.interval

    def _parse_post_source(self, record: Record, rolls: dict[str, Any]) -> PostSource:
        pictures = self.outline.pictures
        text, notes = (
            PICTURE.sub(
                lambda m: m[0].replace(m[1], pictures.get(m[1], _NOWHERE)),
                record.text(name),
            )
            for name in ("text", "notes")
        )
        post_source = PostSource(text, notes, rolls, bool(rolls))
        with record.catch_malformed("text"):
            # Its rolls' numbers may have taken it a little past the limit for typing.
            for each in (text, notes):
                check_size(re.sub(r" #[0-9.]+]]", "]]", each))
            post_source.part_html
        return post_source

    def _import_parts(
        self,
        post: Post,
        record: Record,
        post_source: PostSource,
        revision: Revision | None,
    ) -> None:
        scene, passages = post.item.scene, record.get_list("passages", 2 * MAX_PASSAGES)
        record.require(len(passages) == len(post_source.passages), "passages")
        for number, html in post_source.part_html.items():
            if revision and not number:
                continue
            part = self._add(Part(post=post, number=number, revision=revision))
            if number:
                part.audience_id = self._import_audience(
                    scene, passages[number - 1], part
                )
                part.names = post_source.passages[number].names
            if not revision:
                part.words = build_search_text(
                    scene.campaign_id, extract_plain_text(html)
                )
            if shown := parts.find_picture_ids(html) & self._pictures:
                self._shown.append((part, shown))

    def _post(self, item: Item, record: Record) -> None:
        scene = item.scene
        members = self.outline.members
        results = record.get_object("rolls")
        rolls = {}
        for number in results.values:
            seq = number.partition(".")[0]
            results.require(re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,2}", number), "number")
            card_id = results.get_referenced(int(seq), self.card_ids, number)
            rolls[number] = {"card": card_id, "result": results.text(number, 2_000)}
        post_source = self._parse_post_source(record, rolls)
        restores_to = record.get_optional_object("restores_to")
        post = record.build_model(
            Post,
            item=item,
            writer_id=record.get_choice("writer", members),
            addressed_to_id=self._import_audience(
                scene, record.get_object("addressed_to")
            ),
            restores_to_id=restores_to and self._import_audience(scene, restores_to),
            **parts.build_post_fields(post_source),
        )
        record.require(bool(post.deleted_by) == bool(restores_to), "restores_to")
        self._import_parts(self._add(post), record, post_source, None)
        for earlier in record.get_list(
            "history", self.outline.reader.limits.list_length
        ):
            post_source = self._parse_post_source(earlier, rolls)
            html, notes_html = post_source.html({})
            revision = earlier.build_model(
                Revision,
                post=post,
                writer_id=earlier.get_choice("writer", members),
                audience_id=self._import_audience(
                    scene, earlier.get_object("audience")
                ),
                changed_for_id=self._import_audience(
                    scene, earlier.get_object("changed_for")
                ),
                text=post_source.text,
                notes=post_source.notes,
                html=html,
                notes_html=notes_html,
            )
            self._import_parts(post, earlier, post_source, self._add(revision))

    def _import_card(self, item: Item, record: Record) -> None:
        seq = record.get("entries", list)[0]
        item.pk = self.card_ids[seq]
        hidden_seq = record.values.get("hidden_entry")
        self.cards.append(
            Card(record.build_model(Roll, item_id=item.pk), seq, hidden_seq)
        )
        characters = self.outline.characters
        if call := record.get_optional_object("call"):
            opponent_id = call.get_choice("opponent", {None: None, **characters})
            asked = self._add(
                call.build_model(Call, item=item, opponent_id=opponent_id)
            )
            with call.catch_malformed("outcomes"):
                for grade, text in asked.outcomes.items():
                    Grade(grade), render(text)
        if challenge := record.get_optional_object("challenge"):
            opponent_id = challenge.get_choice("opponent", characters)
            challenge.require(item.character_id, "voice")
            self._add(
                challenge.build_model(Challenge, item=item, opponent_id=opponent_id)
            )
        if pick := record.text("stands_for", 100):
            same = item.scene_id, item.character_id, pick
            record.require(
                item.character_id and same not in self._standing, "stands_for"
            )
            self._standing.add(same)
            self._add(
                StandingSuccess(
                    scene=item.scene,
                    character_id=item.voice,
                    pick=pick,
                    roll=item,
                )
            )
