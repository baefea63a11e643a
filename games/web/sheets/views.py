"""A sheet's own pages: reading, editing, approving, and its history and notes."""
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.editor import Editor
from characters.models import Review
from characters.sheets import list_differences
from games.access.lookups import access_as_participant, access_sheet
from games.access.permissions import has_permission, require_gm
from games.access.visibility import select_visible_notes
from games.actions.rulings.edits import edit_sheet, restore_sheet_version
from games.actions.sheets import notes
from games.actions.sheets.editing import review_sheet, submit_sheet
from games.actions.sheets.house_rules import save_house_rules
from games.selectors.sheets.house_rules import (
    check_house_rules,
    get_house_schema,
    get_rulebook,
)
from games.selectors.sheets.loading import load_sheet
from games.web.common.helpers import (
    build_form,
    get_query_number,
    render_form_page,
    report_errors_on,
)
from games.web.sheets.forms import JudgementForm, RevertForm, read_edit

HISTORY_PAGE_SIZE = 20


def _render_editor_page(
    request: HttpRequest, template: str, editor: Editor, **context: object
) -> HttpResponse:
    status = 422 if editor.problems else 200
    return render(request, template, {"editor": editor, **context}, status=status)


def show_sheet(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_sheet(request.user, character_id)
    sheet = load_sheet(viewer, character_id)
    form = build_form(request, JudgementForm, initial={"number": sheet.number})
    if form.is_bound:
        require_gm(viewer)
    if form.is_valid():
        with report_errors_on(form):
            approve = "approve" in request.POST
            review_sheet(
                viewer, campaign_character, approve=approve, **form.cleaned_data
            )
            return redirect("sheet", character_id)
    visible_notes = select_visible_notes(viewer).filter(character=character_id)
    return render_form_page(
        request,
        form,
        "sheets/sheet.html",
        viewer=viewer,
        campaign_character=campaign_character,
        sheet=sheet,
        character=sheet.character,
        editor=Editor(sheet.rulebook.schema, sheet.document),
        review=Review.objects.filter(character=character_id).first(),
        notes=dict(visible_notes.values_list("key", "text")),
    )


def edit(request: HttpRequest, character_id: str) -> HttpResponse:
    """Without `save`, a POST only works the derived numbers out again."""
    viewer, campaign_character = access_sheet(request.user, character_id)
    sheet = load_sheet(viewer, character_id)
    rulebook = sheet.rulebook
    editor = Editor(rulebook.schema, sheet.document, request.POST)
    if "save" in request.POST:
        with editor.catch_errors():
            edit_sheet(viewer, campaign_character, read_edit(editor, rulebook.read))
            return redirect("sheet", character_id)
    character = rulebook.system.character(rulebook.house, editor.get_current_document())
    return _render_editor_page(
        request,
        "sheets/edit.html",
        editor,
        viewer=viewer,
        campaign_character=campaign_character,
        character=character,
    )


@require_POST
def submit(request: HttpRequest, character_id: str) -> HttpResponse:
    submit_sheet(*access_sheet(request.user, character_id))
    return redirect("sheet", character_id)


def show_history(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, campaign_character = access_sheet(request.user, character_id)
    form = build_form(request, RevertForm)
    if form.is_bound:
        require_gm(viewer)
    if form.is_valid():
        with report_errors_on(form):
            restore_sheet_version(viewer, campaign_character, **form.cleaned_data)
            return redirect("sheet-history", character_id)
    versions = campaign_character.character.versions.order_by("-number")
    if upto := get_query_number(request, "upto"):
        versions = versions.filter(number__lte=upto)
    page = list(versions[: HISTORY_PAGE_SIZE + 1])
    earlier = [version.document for version in page[1:]] + ["{}"]
    rulebook = get_rulebook(viewer.campaign)
    return render_form_page(
        request,
        form,
        "sheets/history.html",
        viewer=viewer,
        campaign_character=campaign_character,
        versions=[
            (version, list_differences(rulebook, before, version.document))
            for version, before in zip(page[:HISTORY_PAGE_SIZE], earlier)
        ],
        older=page[-1].number if len(page) > HISTORY_PAGE_SIZE else None,
    )


def edit_notes(request: HttpRequest, character_id: str, of_gm: bool) -> HttpResponse:
    viewer, campaign_character = access_sheet(request.user, character_id)
    notes.require_notes_access(viewer, campaign_character, of_gm)
    editor = Editor(
        notes.SCHEMA, notes.get_notes(viewer, campaign_character, of_gm), request.POST
    )
    if "save" in request.POST:
        with editor.catch_errors():
            notes.save_notes(
                viewer,
                campaign_character,
                read_edit(editor, notes.check_notes),
                of_gm=of_gm,
            )
            return redirect("sheet", character_id)
    return _render_editor_page(
        request,
        "sheets/notes.html",
        editor,
        viewer=viewer,
        campaign_character=campaign_character,
        of_gm=of_gm,
    )


def edit_house_rules(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = access_as_participant(request.user, campaign_id)
    rulebook = get_rulebook(viewer.campaign)
    schema = get_house_schema(rulebook)
    if request.method == "POST":
        require_gm(viewer)
    editor = Editor(schema, rulebook.house, request.POST)
    if "save" in request.POST:
        with editor.catch_errors():
            save_house_rules(
                viewer, read_edit(editor, partial(check_house_rules, schema))
            )
            return redirect("house-rules", campaign_id)
    is_editing = has_permission(require_gm, viewer) and (
        "edit" in request.GET or bool(request.POST)
    )
    return _render_editor_page(
        request, "sheets/house.html", editor, viewer=viewer, is_editing=is_editing
    )
