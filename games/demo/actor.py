import json
from dataclasses import dataclass
from typing import Any

from characters.editor import Editor
from games.access.scene_context import AudienceRequest, SceneContext
from games.access.viewer import Viewer
from games.actions.dice.rolls import roll_dice
from games.actions.posts.creating import create_post
from games.actions.roll_requests.answering import roll_for_request
from games.actions.sheets.editing import save_sheet
from games.actions.sheets.rolling import roll_for_challenge, roll_from_sheet
from games.models.roster import CampaignCharacter
from games.models.scenes import AudienceKind, Scene
from games.models.timeline import Item
from games.selectors.sheets.loading import load_sheet
from rules.dice.parser import parse
from rules.options import OPTION

GM_ONLY = AudienceRequest(AudienceKind.GM)
BLIND = AudienceRequest(AudienceKind.BLIND)


@dataclass(frozen=True)
class Actor:
    """A member speaking in one voice, through the actions that the pages call."""

    viewer: Viewer
    voice: str

    def create_post(
        self,
        scene: Scene,
        text: str,
        *,
        notes: str = "",
        to: AudienceRequest = AudienceRequest(),
    ) -> Item:
        return create_post(
            self.viewer, scene, voice=self.voice, text=text, notes=notes, address=to
        )

    def roll_notation(
        self,
        scene: Scene,
        dice: str,
        reason: str,
        *,
        to: AudienceRequest = AudienceRequest(),
    ) -> Item:
        return roll_dice(
            self.viewer,
            scene,
            voice=self.voice,
            throws=parse(dice),
            reason=reason,
            address=to,
        )

    def roll_from_sheet(
        self,
        scene: Scene,
        pick: str,
        reason: str,
        *,
        to: AudienceRequest = AudienceRequest(),
        opponent: "Actor | None" = None,
        **options: Any,
    ) -> Item:
        typed = {OPTION + name: value for name, value in options.items()}
        typed |= {"pick": pick, "opponent": opponent.voice if opponent else ""}
        return roll_from_sheet(
            self.viewer, scene, voice=self.voice, typed=typed, reason=reason, address=to
        )

    def succeeds(self, scene: Scene, pick: str, reason: str, **options: Any) -> bool:
        item = self.roll_from_sheet(scene, pick, reason, **options)
        return json.loads(item.roll.entry.body)["report"]["success"]

    def answers(self, challenge: Item, pick: str) -> None:
        roll_for_challenge(self.viewer, challenge.challenge, typed={"pick": pick})

    def makes(self, call: Item) -> Item:
        """Make a roll that the GM has called for."""
        roll_for_request(
            SceneContext(self.viewer, call.scene), call.call, self.voice, {}
        )
        return call.scene.items.filter(voice=self.voice).latest("position")

    @property
    def campaign_character(self) -> CampaignCharacter:
        return CampaignCharacter.objects.get(pk=self.voice)

    def update_sheet(self, values: dict[str, Any]) -> None:
        sheet = load_sheet(self.viewer, self.voice)
        editor = Editor(sheet.rulebook.schema, sheet.document, values)
        save_sheet(
            self.viewer, self.campaign_character, editor.edit(sheet.rulebook.read)
        )

    @property
    def out_of_character(self) -> "Actor":
        return Actor(self.viewer, self.viewer.member_id)

    @property
    def private_address(self) -> AudienceRequest:
        return AudienceRequest(AudienceKind.CHOSEN, frozenset([self.voice]))
