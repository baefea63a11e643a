from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum
from typing import Iterator

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.sheets import Sheet
from games.access.permissions import require_gm
from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import GM_KEY, Viewer
from games.actions.locking import lock_and_reload
from games.actions.pending_actions.lifecycle import NOBODY
from games.actions.posts.creating import create_post
from games.actions.roll_requests.answering import roll_for_request, set_request_outcome
from games.actions.roll_requests.narration import substitute_name
from games.actions.roll_requests.opening import open_call
from games.actions.rulings.withdrawing import withdraw_roll
from games.actions.timeline import find_duplicate_item
from games.markup.render import render
from games.models.roll_requests import Call
from games.models.scenes import AudienceKind, Scene
from games.models.timeline import Item
from games.selectors.roll_requests import (
    build_requester_panel,
    build_roller_panel,
    get_callable_picks,
)
from games.selectors.sheets.loading import load_sheets
from games.selectors.sheets.roll_options import get_opponents
from games.selectors.sheets.roll_selection import FormData, RollSelection
from rules.chance import Odds
from rules.system import is_difficulty
from rules.text import DisplayText, Message, RuleError


class ResolutionMode(Enum):
    ASK = "ask"
    BLIND = "blind"
    AUTOMATIC = "automatic"
    IMPOSSIBLE = "impossible"


@dataclass(frozen=True)
class Request:
    character_ids: list[str]
    # The pick and its options, as a form sends them.
    typed: FormData
    reason: str = ""
    is_hidden: bool = False
    is_private: bool = False
    opponent_id: str = ""
    opponent_pick: str = ""
    outcomes: dict[str, str] = field(default_factory=dict)
    within: timedelta | None = None
    # A post that leads up to the roll.
    text: str = ""
    notes: str = ""
    voice: str = GM_KEY
    alias: str = ""


@dataclass(frozen=True)
class Draft:
    """A request as the sheets stand."""

    scene_context: SceneContext
    request: Request
    sheets: dict[str, Sheet]
    panel: RollSelection

    @classmethod
    def of(cls, scene_context: SceneContext, request: Request) -> "Draft":
        sheets = load_sheets(scene_context.viewer, scene_context.present)
        is_opposed = bool(request.opponent_id)
        panel = build_requester_panel(
            sheets.values(), request.typed, is_opposed=is_opposed
        )
        return cls(scene_context, request, sheets, panel)

    def call(self) -> Call:
        """Raises Refusal."""
        request = self.request
        if request.opponent_id and request.opponent_id not in get_opponents(
            self.scene_context
        ):
            raise RuleError(Message("That opponent is not in this scene now."))
        return Call(
            pick=self.panel.key,
            options=self.panel.options,
            is_hidden=request.is_hidden and not request.opponent_id,
            opponent_id=request.opponent_id or None,
            opponent_pick=request.opponent_pick,
            outcomes=request.outcomes,
        )

    def iter_odds(self) -> Iterator[tuple[str, Odds, DisplayText]]:
        """Each character's name, with their odds or why they cannot roll."""
        for key, name in self.scene_context.present.items():
            if key in self.request.character_ids:
                try:
                    panel = build_roller_panel(
                        self.scene_context, self.call(), self.sheets[key], {}
                    )
                    yield name, *panel.calculate_odds_and_summary()
                except RuleError as refusal:
                    yield name, [], refusal.reason

    def check(self, way: ResolutionMode) -> None:
        request, present = self.request, self.scene_context.present
        if not request.character_ids:
            raise ValidationError(_("Tick at least one character."))
        if not set(request.character_ids) <= present.keys():
            raise ValidationError(_("One of the recipients is not in this scene now."))
        if request.opponent_id in request.character_ids:
            raise ValidationError(_("A character cannot be their own opponent."))
        call = self.call()
        for key in request.character_ids:
            sheet = self.sheets[key]
            try:
                attempt = build_roller_panel(
                    self.scene_context, call, sheet, {}
                ).attempt()
            except RuleError as refusal:
                reason = Message(
                    "{name}: {what}", name=present[key], what=refusal.reason
                )
                raise RuleError(reason) from None
            if request.within and call.pick == sheet.character.get_death_save_key():
                raise ValidationError(_("A save against death can have no deadline."))
            is_judged = attempt.test.calculate_odds() or way in (
                ResolutionMode.AUTOMATIC,
                ResolutionMode.IMPOSSIBLE,
            )
            if request.outcomes and not (is_judged or _has_target(self.panel)):
                raise ValidationError(
                    _("Prepared outcomes need a difficulty or an opponent.")
                )
            for text in request.outcomes.values():
                render(substitute_name(text, present[key]))


def _has_target(panel: RollSelection) -> bool:
    """Some dice have a difficulty, and yet too many results for exact odds."""
    return any(
        is_difficulty(option) and panel.options[option.key] is not None
        for option in panel.fields
    )


def call_for_roll(
    viewer: Viewer,
    scene: Scene,
    request: Request,
    way: ResolutionMode = ResolutionMode.ASK,
    *,
    is_confirmed: bool = False,
    nonce: str = "",
    submission: str | None = None,
) -> Item:
    with lock_and_reload(viewer, scene) as viewer:
        require_gm(viewer)
        if first := find_duplicate_item(viewer, submission):
            return first
        scene_context = SceneContext(viewer, scene)
        draft = Draft.of(scene_context, request)
        draft.check(way)
        address = AudienceRequest()
        if request.is_private:
            address = AudienceRequest(
                AudienceKind.CHOSEN, frozenset(request.character_ids)
            )
        if request.text or request.notes:
            create_post(
                viewer,
                scene,
                voice=request.voice,
                text=request.text,
                notes=request.notes,
                alias=request.alias,
                address=address,
                expectation=NOBODY,
            )
        call = draft.call()
        open_call(
            scene_context,
            call,
            get_callable_picks(draft.sheets[request.character_ids[0]]),
            request.character_ids,
            within=request.within,
            awaits_players=way == ResolutionMode.ASK,
            address=AudienceRequest(AudienceKind.BLIND)
            if way == ResolutionMode.BLIND
            else address,
            reason=request.reason,
            submission=submission,
        )
        for key in request.character_ids:
            if way == ResolutionMode.BLIND:
                roll_for_request(scene_context, call, key, {}, nonce)
                # A nonce proves something only for the first entry after it is sent.
                nonce = ""
            elif way != ResolutionMode.ASK:
                set_request_outcome(
                    scene_context,
                    call,
                    key,
                    succeeds=way == ResolutionMode.AUTOMATIC,
                    is_confirmed=is_confirmed,
                )
        return call.item


def cancel_call(viewer: Viewer, call: Call) -> None:
    """The rolls that have been made stand."""
    withdraw_roll(viewer, call.item.roll, reason=_("The request is cancelled."))
