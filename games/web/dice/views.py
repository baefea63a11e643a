from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.timezone import get_current_timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.access.lookups import access_roll, access_story
from games.access.scene_context import SceneContext
from games.access.visibility import (
    select_visible_campaign_characters,
    select_visible_entries,
    select_visible_scenes,
)
from games.actions.dice.rolls import (
    require_revealable,
    reveal_roll,
    show_hidden_numbers,
)
from games.core.dice_verifier import Fault
from games.models.scenes import SceneKind
from games.selectors.dice.download import FILE_NAME, log_chunks
from games.selectors.dice.hidden_reasons import parse_entry, redact_reason
from games.selectors.dice.roll_statistics import calculate_roll_statistics
from games.selectors.dice.spreadsheet import iter_csv_chunks
from games.web.common.helpers import (
    build_form,
    get_query_number,
    handle_button_post,
    render_form_page,
    report_errors_on,
)
from games.web.dice.forms import RevealForm

PAGE_SIZE = 50


def log(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_story(request.user, campaign_id)
    characters = select_visible_campaign_characters(viewer).order_by("character__name")
    scenes = select_visible_scenes(viewer).exclude(kind=SceneKind.APPLICATION)
    options = {
        "character": dict(characters.values_list("pk", "character__name")),
        "scene": dict(scenes.order_by("position").values_list("pk", "title")),
    }
    chosen = {
        name: request.GET[name]
        for name in options
        if request.GET.get(name) in options[name]
    }
    entries = select_visible_entries(viewer).order_by("-seq")
    for name in chosen:
        # A sealed entry that matched a filter would say whose it is.
        entries = entries.filter(
            open_body__isnull=False, **{f"item__{name}": chosen[name]}
        )
    upto = get_query_number(request, "upto")
    if upto is not None:
        entries = entries.filter(seq__lte=upto)
    rows = entries.values_list(
        "seq", "open_body", "item", "item__author__name", "item__scene__title"
    )
    page = [
        (
            seq,
            parse_entry(redact_reason(viewer.campaign, seq, body)),
            item_id,
            author if viewer.is_participant else "",
            scene,
        )
        if body
        else (seq, None, None, "", "")
        for seq, body, item_id, author, scene in rows[: PAGE_SIZE + 1]
    ]
    context = {
        "viewer": viewer,
        "entries": page[:PAGE_SIZE],
        "older": page[PAGE_SIZE][0] if len(page) > PAGE_SIZE else None,
        "is_latest": upto is None,
        "options": options,
        "chosen": chosen,
        "verifier_messages": _get_verifier_messages(),
    }
    return render(request, "dice/log.html", context)


def _get_verifier_messages() -> dict[str, str]:
    return {fault.name: _(fault.value) for fault in Fault} | {
        "working": _("Verifying…"),
        "valid": _("The chain is unbroken. Entries: {count}, sealed: {sealed}."),
        "invalid": _("Do not trust this log. Entry {seq}: {fault}."),
        "unreachable": _("The log could not be downloaded. Nothing was checked."),
        "grew": _("History has only grown since your receipt, at entry {seq}."),
        "sealedSince": _("Open at your last check and sealed now: {list}."),
        "resumed": _("Resumed with a new secret at entries: {list}."),
        "kept": _("This browser keeps a receipt: entry {seq}, {hash}"),
        "notKept": _(
            "This browser could not keep a receipt. Download the log instead."
        ),
        "faces": _("The dice that were checked"),
    }


def download(request: HttpRequest, campaign_id: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        log_chunks(access_story(request.user, campaign_id)),
        content_type="application/x-ndjson; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{FILE_NAME}"'},
    )


def download_spreadsheet(
    request: HttpRequest, campaign_id: str
) -> StreamingHttpResponse:
    viewer = access_story(request.user, campaign_id)
    return StreamingHttpResponse(
        iter_csv_chunks(viewer, get_language(), get_current_timezone()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="dice-log.csv"'},
    )


def show_roll_statistics(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_story(request.user, campaign_id)
    characters, dice = calculate_roll_statistics(viewer)
    context = {"viewer": viewer, "characters": characters, "dice": dice}
    return render(request, "dice/luck.html", context)


def reveal(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, roll = access_roll(request.user, item_id)
    require_revealable(viewer, roll.item.audience.kind)
    form = build_form(
        request, RevealForm, scene_context=SceneContext(viewer, roll.item.scene)
    )
    if form.is_valid():
        with report_errors_on(form):
            reveal_roll(viewer, roll, address=form.address)
            return redirect("item", item_id)
    return render_form_page(
        request,
        form,
        viewer=viewer,
        title=_("Reveal roll %(seq)d") % {"seq": roll.entry.seq},
        intro=_("They will see the dice and the reason. This cannot be undone."),
        submit=_("Reveal"),
        cancel=reverse("item", args=[item_id]),
    )


@handle_button_post
def show_numbers(request: HttpRequest, item_id: str) -> str:
    show_hidden_numbers(*access_roll(request.user, item_id))
    return reverse("item", args=[item_id])
