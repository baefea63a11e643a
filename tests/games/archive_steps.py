"""Reading the archive, and ordering the files that a job makes."""
import json
from io import BytesIO
from zipfile import ZipFile

from django.urls import resolve

from characters.pictures import make_picture
from games.access.scene_context import SceneContext
from games.actions.pictures import add_picture
from games.core.progress import Progress
from games.models.jobs import Job
from games.selectors.archive.urls import get_chapter_url, get_story_url
from games.tasks.queue import claim_next
from games.tasks.runner import run_job
from games.transfer.exporting import export_campaign
from games.transfer.importing import import_campaign
from tests.games.gm_steps import upload
from tests.table import get_text

SECRET = "CASIOPEA"
EVERY_MARK = """# Título

Un *énfasis*, **fuerza**, ~~tachado~~, `código`, [u]raya[/u], [color=red]tinta[/color]
y <b>marcas</b> & "comillas" \x0b de más.

- Hola —dice.

* uno
* dos

3. tres

> Cita
> ## dentro

---

[quote=Ruan]Lo dije.[/quote] [spoiler=El final]Muere.[/spoiler] [ooc]Vuelvo.[/ooc]

[fuera](https://example.org/a?b=1&c=2#d) [dentro](/board/) [ancla](#arriba) [nada]()
https://example.org/ñ{1}|%zz <mailto:a@example.org> [url]http://a_b..c:x/[/url]
[url=https://example.org]con [b]estilo[/b][/url] ![ajena](https://example.org/a.png)
"""


def build_picture(table):
    return make_picture(upload(), table.campaign.directory)


def add_picture_markup(table):
    return add_picture(SceneContext(table.gm.viewer, table.scene), build_picture(table))


def read(person, url, **query):
    response = person.client.get(url, query)
    assert response.status_code == 200
    return get_text(response)


def read_chapter(table, scene=None, *, person=None, **query):
    url = get_chapter_url(table.campaign, scene or table.scene)
    return read(person or table.anonymous, url, **query)


def read_public_text(table):
    """All the pages that the archive has of the campaign, and the search for SECRET."""
    campaign = table.campaign
    urls = [get_story_url(campaign), get_story_url(campaign, "feed"), "/sitemap.xml"]
    urls += [get_chapter_url(campaign, scene) for scene in campaign.scenes.all()]
    urls += ["/archive/", f"/campaigns/{campaign.pk}/dice-log.csv"]
    return "".join(get_text(table.anonymous.client.get(url)) for url in urls)


def finish(response):
    """Do the job that a response leads to, as the server would."""
    assert response.status_code == 302, get_text(response)
    while job := claim_next():
        run_job(job.pk)
    return Job.objects.get(pk=resolve(response.url).kwargs["job_id"])


def order(person, format="epub", **options):
    campaign_id = person.table.campaign.pk
    return finish(person.send("book", campaign_id, format=format, **options))


def download(person, job):
    response = person.get("job-file", job.pk)
    assert response.status_code == 200
    return response.getvalue()


def read_zip(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def download_book(person, format="epub", **options):
    return read_zip(download(person, order(person, format, **options)))


def join_members(members):
    return b"".join(members.values()).decode(errors="replace")


def write_zip(path, members):
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def export_members(campaign, directory):
    export_campaign(campaign, directory / "out.zip", Progress())
    return read_zip((directory / "out.zip").read_bytes())


def import_members(members, user, directory):
    return import_campaign(write_zip(directory / "in.zip", members), user, Progress())


def parse_lines(content):
    return [json.loads(line) for line in content.splitlines()]


def serialize_lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values).encode()


def assert_same_export(first, second):
    """But for the resumption that the import wrote."""
    log, longer = first["dice-log.jsonl"], second["dice-log.jsonl"]
    assert second | {"dice-log.jsonl": longer[: len(log)]} == first
    (added,) = parse_lines(longer[len(log) :])
    assert json.loads(added["body"])["kind"] == "resumed"
