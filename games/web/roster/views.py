from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from characters.forms import CharacterForm
from characters.models import Character
from games.access.lookups import access_campaign, access_campaign_character
from games.access.permissions import require_gm, require_player
from games.actions.roster import characters as actions
from games.web.common.helpers import (
    build_form,
    get_idempotency_key,
    handle_button_post,
    render_form_page,
    report_errors_on,
    serve_picture,
)
from games.web.roster.forms import HandOverForm
from rules.systems import SYSTEMS


def create(request: HttpRequest, campaign_id: str, is_npc: bool) -> HttpResponse:
    viewer = access_campaign(request.user, campaign_id)
    (require_gm if is_npc else require_player)(viewer)
    form = build_form(request, CharacterForm, character=Character())
    if form.is_valid():
        with report_errors_on(form):
            campaign_character = actions.create_character(
                viewer,
                is_npc=is_npc,
                idempotency_key=get_idempotency_key(request, form.cleaned_data),
                **form.cleaned_data
            )
            return redirect("character", campaign_character.pk)
    return render_form_page(
        request,
        form,
        "cast/new.html",
        is_npc=is_npc,
        ready_made=SYSTEMS[viewer.campaign.system].ready_made,
        viewer=viewer,
        title=_("New NPC") if is_npc else _("New character"),
        intro=is_npc
        and _("An NPC is hidden from each reader until they see it speak."),
        submit=_("Create"),
    )


def show_character(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_campaign_character(request.user, character_id)
    context = {"viewer": viewer, "campaign_character": campaign_character}
    return render(request, "cast/character.html", context)


def edit(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_campaign_character(request.user, character_id)
    actions.require_editable_character(viewer, campaign_character)
    form = build_form(request, CharacterForm, character=campaign_character.character)
    back = reverse("character", args=[character_id])
    if form.is_valid():
        with report_errors_on(form):
            actions.update_character(viewer, campaign_character, **form.cleaned_data)
            return redirect(back)
    title = campaign_character.character.name
    return render_form_page(request, form, viewer=viewer, title=title, cancel=back)


@require_POST
def retire(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_campaign_character(request.user, character_id)
    actions.retire_character(
        viewer, campaign_character, is_retired="undo" not in request.POST
    )
    return redirect("character", character_id)


@handle_button_post
def show_numbers(request: HttpRequest, character_id: str, shows: bool) -> str:
    viewer, campaign_character = access_campaign_character(request.user, character_id)
    actions.show_numbers(viewer, campaign_character, shows=shows)
    return reverse("preparation", args=[viewer.campaign.pk])


def reassign_player(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_campaign_character(request.user, character_id)
    require_gm(viewer)
    initial = {"player": campaign_character.player_id}
    form = build_form(request, HandOverForm, campaign=viewer.campaign, initial=initial)
    back = reverse("character", args=[character_id])
    if form.is_valid():
        actions.transfer_character(viewer, campaign_character, **form.cleaned_data)
        return redirect(back)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Hand over %(name)s") % {"name": campaign_character.character.name},
        intro=_(
            "The new player reads the character's sheet, its whispers and the scenes "
            "that it was cast in, and the last one no longer does."
        ),
        cancel=back,
    )


def serve_portrait(request: HttpRequest, character_id: str) -> FileResponse:
    _viewer, campaign_character = access_campaign_character(request.user, character_id)
    return serve_picture(campaign_character.character.portrait)
