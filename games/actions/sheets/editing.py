from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from characters.files import Portable
from characters.merge import Conflict, Edit
from characters.models import Cause, Review, Verdict
from characters.portraits import copy_of
from characters.rulebook import serialize_document
from characters.sheets import Sheet
from games.access.permissions import require_gm
from games.access.viewer import GM_KEY, Viewer
from games.actions.locking import lock_and_reload
from games.actions.notifications.lifecycle import notify
from games.actions.roster.characters import create_character, require_editable_character
from games.actions.sheets.versions import write_sheet
from games.actions.storage import consume_storage
from games.core.idempotency import derive_id
from games.models.notifications import NoticeKind
from games.models.roster import CampaignCharacter
from games.realtime import events
from games.selectors.sheets.loading import load_sheet


def save_sheet(
    viewer: Viewer, campaign_character: CampaignCharacter, edit: Edit
) -> None:
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_editable_character(viewer, campaign_character)
        sheet = load_sheet(viewer, campaign_character.pk)
        edited = sheet.replace_document(sheet.apply_edit(edit))
        consume_storage(viewer, serialize_document(edited.document))
        changes = edited.character.normalize_edit(sheet.character)
        write_sheet(viewer, sheet, edited.changed(changes), Cause.EDIT)


def revert_sheet(
    viewer: Viewer, campaign_character: CampaignCharacter, number: int, *, whole: bool
) -> Sheet:
    """Undo one version's changes or, `whole`, go back to that version."""
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_gm(viewer)
        sheet = load_sheet(viewer, campaign_character.pk)
        then = load_sheet(viewer, campaign_character.pk, number).document
        before = load_sheet(viewer, campaign_character.pk, number - 1).document
        edit = Edit(sheet.document, then) if whole else Edit(then, before)
        try:
            return write_sheet(viewer, sheet, sheet.apply_edit(edit), Cause.REVERT)
        except Conflict:
            raise ValidationError(
                _(
                    "Later changes stand in the way. Go back to a whole version, or "
                    "edit the sheet."
                )
            ) from None


def require_submittable_sheet(
    viewer: Viewer, campaign_character: CampaignCharacter
) -> None:
    if campaign_character.pk not in viewer.character_ids:
        raise PermissionDenied(_("Only its player sends a sheet for approval."))


def submit_sheet(viewer: Viewer, campaign_character: CampaignCharacter) -> None:
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_submittable_sheet(viewer, campaign_character)
        _review(
            campaign_character,
            Verdict.SUBMITTED,
            number=load_sheet(viewer, campaign_character.pk).number,
        )
        subject = campaign_character.character
        notify(viewer.campaign, NoticeKind.SUBMITTED, [GM_KEY], character=subject)


def review_sheet(
    viewer: Viewer,
    campaign_character: CampaignCharacter,
    *,
    number: int,
    approve: bool,
    comment: str = "",
) -> None:
    """`number` is the version that the GM read: a later one shows as changed since."""
    with lock_and_reload(viewer, campaign_character) as viewer:
        require_gm(viewer)
        if not (approve or comment):
            raise ValidationError(_("Say what should change."))
        verdict = Verdict.APPROVED if approve else Verdict.RETURNED
        _review(campaign_character, verdict, number=number, comment=comment)
        notify(
            viewer.campaign,
            NoticeKind.JUDGED,
            [campaign_character.pk],
            character=campaign_character.character,
        )


def _review(
    campaign_character: CampaignCharacter, verdict: Verdict, **details: Any
) -> None:
    defaults = {"verdict": verdict, **details}
    Review.objects.update_or_create(
        character_id=campaign_character.pk, defaults=defaults
    )
    events.publish_sheet_changed(campaign_character.campaign, campaign_character.pk)


def import_character(
    viewer: Viewer,
    character: Portable,
    *,
    is_npc: bool = False,
    portrait: File | None = None,
    idempotency_key: str | None = None,
) -> CampaignCharacter:
    """A new character from a file, a ready-made one or another campaign's."""
    # `character.sheet` was validated for this system, before the lock.
    system_key = viewer.campaign.system
    with lock_and_reload(viewer) as viewer:
        if viewer.campaign.system != system_key:
            raise PermissionDenied(
                _("That campaign is played under another rule system.")
            )
        first = viewer.campaign.campaign_characters.filter(
            pk=derive_id(idempotency_key)
        ).first()
        if first:
            return first
        campaign_character = create_character(
            viewer,
            idempotency_key=idempotency_key,
            is_npc=is_npc,
            name=character.name,
            description=character.description,
            portrait=portrait,
        )
        consume_storage(viewer, serialize_document(character.sheet))
        write_sheet(
            viewer,
            load_sheet(viewer, campaign_character.pk),
            character.sheet,
            Cause.IMPORT,
        )
        return campaign_character


def export_character(viewer: Viewer, campaign_character: CampaignCharacter) -> Portable:
    """No notes, history or approval: they stay with the campaign."""
    require_editable_character(viewer, campaign_character)
    character = campaign_character.character
    return Portable(
        character.name,
        character.description,
        load_sheet(viewer, campaign_character.pk).document,
    )


def copy_character(
    viewer: Viewer,
    campaign_character: CampaignCharacter,
    to: Viewer,
    *,
    idempotency_key: str | None = None,
) -> CampaignCharacter:
    if to.campaign.system != viewer.campaign.system:
        raise PermissionDenied(_("That campaign is played under another rule system."))
    return import_character(
        to,
        export_character(viewer, campaign_character),
        is_npc=campaign_character.is_npc and to.is_gm,
        portrait=copy_of(campaign_character.character.portrait),
        idempotency_key=idempotency_key,
    )
