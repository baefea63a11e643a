import re
import shutil
import socket
import subprocess
from xml.etree import ElementTree
from zipfile import is_zipfile

import pytest
import weasyprint

from games.actions.campaigns.settings import update_campaign
from games.actions.members.membership import change_role
from games.actions.roster.characters import update_character
from games.actions.scenes.lifecycle import create_scene
from games.demo.portraits import draw_portrait
from games.models.jobs import Job
from games.transfer.books import book as books
from games.transfer.books import pdf
from tests.games.archive_steps import (
    EVERY_MARK,
    SECRET,
    add_picture_markup,
    download,
    download_book,
    finish,
    join_members,
    order,
    read_zip,
)
from tests.games.gm_steps import request_roll, start_fight, upload
from tests.table import GM_ONLY, build_audience_request, get_text


@pytest.fixture
def story(table, monkeypatch):
    """Every kind of markup, pictures and cards, over more than one page."""
    monkeypatch.setattr(books, "ITEMS_PER_PAGE", 3)
    gm = table.gm.viewer
    update_campaign(gm, title="Nebulosa <&>", pitch=EVERY_MARK)
    update_character(
        gm, table.player.campaign_character, name="Ruan", portrait=draw_portrait("R", 0)
    )
    start_fight(table)
    table.gm.create_post(EVERY_MARK + add_picture_markup(table), notes=EVERY_MARK)
    table.player.create_post(
        "Tiro [[2d6kh1]] [secreto=Hazel]*y miento* [[1d4]][/secreto]"
    )
    table.gm.create_post(
        "Psst", to=build_audience_request(table.player), alias="Una <voz>"
    )
    table.player.roll_notation("3d6!+1 >= 9, 4dF", reason="<Saltar> & caer")
    request_roll(table, pick="bonus:will", options={"dc": 12}, is_hidden=True)
    table.gm.create_post("Amanece", scene=create_scene(gm, title="Después"))


def test_an_epub_passes_epubcheck(table, story, tmp_path):
    command = shutil.which("epubcheck")
    assert command, "Install epubcheck"
    path = tmp_path / "book.epub"
    path.write_bytes(download(table.gm, order(table.gm, with_rolls="on")))
    # Debian installs the jar itself under this name.
    is_jar = is_zipfile(command)
    java = ["java", "-XX:TieredStopAtLevel=1", "-jar"] if is_jar else []
    result = subprocess.run([*java, command, path], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_an_epub_lists_all_its_files_and_has_the_gms_cover(table, story):
    table.gm.send("publishing", table.campaign.pk, cover=upload())
    files = download_book(table.player)
    items = ElementTree.fromstring(files["book/package.opf"]).findall(".//{*}item")
    listed = {f"book/{item.get('href')}": item.get("properties") for item in items}
    others = {"mimetype", "META-INF/container.xml", "book/package.opf"}
    assert listed.keys() == files.keys() - others
    assert listed["book/cover.jpg"] == "cover-image"


def test_offline_pages_link_to_each_other_and_load_nothing_from_outside(table, story):
    files = download_book(table.gm, "html", with_rolls="on")
    reached, pending = set(), {"index.html"}
    while pending:
        reached.add(name := pending.pop())
        page = files[name].decode(errors="replace")
        links = re.findall(r'(?:src|href(?!="(?:https?|mailto):))="([^"]*)"', page)
        pending |= set(links) - reached
    assert reached == files.keys()
    assert sum(name.endswith(".jpg") for name in files) == 2


def test_a_pdf_is_made_of_the_books_own_files(table, story, monkeypatch, caplog):
    reached = []
    monkeypatch.setattr(socket, "socket", lambda *args: reached.append(args))
    monkeypatch.setattr(weasyprint.urls, "urlopen", lambda *a, **k: reached.append(a))
    content = download(table.gm, order(table.gm, "pdf", with_rolls="on"))
    assert content.startswith(b"%PDF") and b"Literata" in content
    assert content.count(b"/Subtype /Image") == 2
    assert reached == [] and "Failed to load" not in caplog.text


def test_a_long_pdf_comes_in_volumes(table, monkeypatch):
    monkeypatch.setattr(books, "PAGE_LENGTH", 1_000)
    monkeypatch.setattr(pdf, "VOLUME_LENGTH", 2_000)
    for _ in range(2):
        table.gm.create_post("palabra " * 300)
    job = order(table.gm, "pdf")
    assert table.gm.get("job-file", job.pk).filename == "nebulosa.zip"
    volumes = read_zip(download(table.gm, job))
    assert list(volumes) == ["01.pdf", "02.pdf"]
    assert all(content.startswith(b"%PDF") for content in volumes.values())


def test_a_pdf_that_is_too_long_is_refused_at_once(table, story, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_ITEMS", 2)
    response = table.gm.send("book", table.campaign.pk, format="pdf")
    assert "at most 2 posts" in get_text(response)


def test_rolls_are_optional_and_a_scene_can_come_alone(table, story):
    whole = join_members(download_book(table.player))
    assert "Amanece" in whole and "Psst" in whole and "Saltar" not in whole
    scene = join_members(
        download_book(table.player, scene=table.scene.pk, with_rolls="on")
    )
    assert "Saltar" in scene and "Amanece" not in scene


def test_a_synopsis_cannot_pull_a_secret_picture_into_a_book(table):
    shown = add_picture_markup(table)
    table.gm.create_post(shown, to=GM_ONLY)
    table.gm.create_post("Hola")
    update_campaign(table.gm.viewer, pitch=shown)
    assert [name for name in download_book(table.player) if name.endswith(".jpg")] == []


def test_a_book_serves_again_until_the_story_grows(table):
    table.gm.create_post("Uno")
    first = order(table.player)
    assert order(table.player) == first != order(table.other_player)
    table.gm.create_post("Dos")
    assert order(table.player) != first
    assert download(table.player, first)


def test_a_book_is_not_handed_to_a_reader_who_has_lost_its_secrets(table):
    table.gm.create_post(SECRET, to=GM_ONLY)
    job = order(table.co_gm)
    change_role(table.gm.viewer, table.co_gm.member, role="player")
    assert table.co_gm.get("job-file", job.pk).status_code == 410


def run_poppler(*arguments, pdf_content):
    return subprocess.run(
        arguments, input=pdf_content, capture_output=True, check=True
    ).stdout


def test_a_pdf_keeps_a_long_synopsis_legible_and_a_lists_numbers(table):
    update_campaign(table.gm.viewer, pitch="Una palabra más. " * 150 + "Colofón")
    table.gm.create_post("5. quinto\n6. sexto")
    content = download(table.gm, order(table.gm, "pdf"))
    text = run_poppler("pdftotext", "-layout", "-", "-", pdf_content=content).decode()
    assert re.search(r"5\.\s+quinto\s+6\.\s+sexto", text)

    def get_background_level(word):
        number = str(text[: text.index(word)].count("\f") + 1)
        command = "pdftoppm", "-gray", "-r", "10", "-f", number, "-l", number, "-"
        return run_poppler(*command, pdf_content=content)[-1 - 100]

    assert "\f" in text[: text.index("Colofón")]
    assert get_background_level("Colofón") < 50 < get_background_level("quinto")


def test_pdf_is_not_offered_without_pango(table, monkeypatch):
    assert 'value="pdf"' in table.gm.read_page("book", table.campaign.pk)
    monkeypatch.setattr(pdf, "find_library", lambda name: None)
    pdf.is_available.cache_clear()
    try:
        assert 'value="pdf"' not in table.gm.read_page("book", table.campaign.pk)
    finally:
        pdf.is_available.cache_clear()


def test_a_job_runs_although_its_directory_is_missing(table):
    table.gm.create_post("Llueve")
    response = table.gm.send("book", table.campaign.pk, format="epub")
    shutil.rmtree(Job.objects.get().directory)
    assert read_zip(download(table.gm, finish(response)))
