from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from characters.merge import Edit
from games.access.permissions import require_gm
from games.access.viewer import GM_KEY, Viewer
from games.access.visibility import select_visible_notes
from games.actions.locking import lock_and_reload
from games.actions.storage import consume_storage
from games.models.roster import CampaignCharacter
from rules.fields import LongText
from rules.schema import Document, Group, clean
from rules.text import Message

SCHEMA = [Group("notes", "", [LongText("text", Message("Text"), max_length=50_000)])]


def require_notes_access(
    viewer: Viewer, campaign_character: CampaignCharacter, of_gm: bool
) -> None:
    if of_gm:
        require_gm(viewer)
    elif campaign_character.pk not in viewer.character_ids:
        raise PermissionDenied(
            _("Only its player keeps their own notes on a character.")
        )


def check_notes(document: Document) -> None:
    clean(SCHEMA, document)


def _get_owner_key(viewer: Viewer, of_gm: bool) -> str:
    return GM_KEY if of_gm else viewer.member_id


def get_notes(
    viewer: Viewer, campaign_character: CampaignCharacter, of_gm: bool
) -> Document:
    note = (
        select_visible_notes(viewer)
        .filter(character=campaign_character.pk, key=_get_owner_key(viewer, of_gm))
        .first()
    )
    return {"notes": {"text": note.text if note else ""}}


def save_notes(
    viewer: Viewer, campaign_character: CampaignCharacter, edit: Edit, *, of_gm: bool
) -> None:
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_notes_access(viewer, campaign_character, of_gm)
        merged = edit.apply_to(
            get_notes(viewer, campaign_character, of_gm), SCHEMA, check_notes
        )
        consume_storage(viewer, merged["notes"]["text"])
        campaign_character.character.notes.update_or_create(
            key=_get_owner_key(viewer, of_gm), defaults=merged["notes"]
        )
