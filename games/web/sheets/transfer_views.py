"""Characters that come in whole, or go out: ready-made, files and copies."""
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from characters import files
from games.access.lookups import access_campaign, access_sheet
from games.access.permissions import require_gm, require_player
from games.actions.sheets.editing import (
    copy_character,
    export_character,
    import_character,
)
from games.selectors.sheets.house_rules import get_rulebook
from games.web.common.helpers import build_form, get_idempotency_key, render_form_page
from games.web.sheets.forms import CopyForm, UploadForm


@require_POST
def take_ready_made(request: HttpRequest, campaign_id: str, index: int) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    rulebook = get_rulebook(viewer.campaign)
    if index >= len(rulebook.system.ready_made):
        raise Http404
    ready_made = rulebook.system.ready_made[index]
    character = files.build_from_preset(rulebook, ready_made)
    campaign_character = import_character(
        viewer,
        character,
        is_npc=ready_made.is_npc,
        idempotency_key=get_idempotency_key(request, {}),
    )
    return redirect("sheet", campaign_character.pk)


def upload(request: HttpRequest, campaign_id: str, is_npc: bool) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    (require_gm if is_npc else require_player)(viewer)
    form = build_form(request, UploadForm, rulebook=get_rulebook(viewer.campaign))
    if form.is_valid():
        key = get_idempotency_key(request, request.FILES.dict())
        campaign_character = import_character(
            viewer, form.cleaned_data["file"], is_npc=is_npc, idempotency_key=key
        )
        return redirect("sheet", campaign_character.pk)
    return render_form_page(
        request, form, viewer=viewer, title=_("Upload a character"), submit=_("Upload")
    )


def download(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_sheet(request.user, character_id)
    character = export_character(viewer, campaign_character)
    name = slugify(character.name) or "character"
    return HttpResponse(
        files.serialize_character(get_rulebook(viewer.campaign), character),
        content_type="application/json",
        headers={"Content-Disposition": f'attachment; filename="{name}.json"'},
    )


def copy(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_sheet(request.user, character_id)
    form = build_form(request, CopyForm, viewer=viewer, user_id=request.user.pk)
    if form.is_valid():
        to = access_campaign(request.user, form.cleaned_data["campaign"].pk)
        key = get_idempotency_key(request, {"campaign": to.campaign.pk})
        copied = copy_character(viewer, campaign_character, to, idempotency_key=key)
        return redirect("sheet", copied.pk)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Copy %(name)s") % {"name": campaign_character.character.name},
        intro=_(
            "The description, portrait and sheet are copied. Notes and history stay "
            "here."
        ),
        submit=_("Copy"),
        cancel=reverse("sheet", args=[character_id]),
    )
