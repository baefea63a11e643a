import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.core.dice_verifier import verify
from games.models.dice import Entry
from games.models.fights import Combatant
from games.models.handouts import Handout
from games.models.posts import Post, Revision
from games.models.roll_requests import Call
from games.models.scenes import Scene
from games.models.timeline import Item
from hipernova_site.demo import add_demo
from tests.table import get_text, make_user

pytestmark = pytest.mark.django_db


def crawl(client):
    """The text of every page that links lead to."""
    pages, pending = {}, {"/archive/"}
    while pending:
        url = pending.pop()
        pages[url] = get_text(client.get(url, follow=True))
        links = re.findall(r'(?:href|src)="(/(?!static|accounts)[^"#]*)', pages[url])
        pending |= set(links) - pages.keys()
    return pages


def test_the_marked_word_is_in_each_kind_of_secret_and_nowhere_else():
    demo = add_demo()
    campaign = demo.story.gm.campaign
    public = crawl(Client())
    assert len(public) > 20
    assert [url for url in public if "CASIOPEA" in public[url]] == []

    secret = Item.objects.filter(scene__campaign=campaign).exclude(
        pk__in=select_visible_items(Viewer(campaign))
    )
    marked = secret.filter(post__text__contains="CASIOPEA") | secret.filter(
        entries__body__contains="CASIOPEA"
    )
    assert set(marked.values_list("scene__kind", "audience__kind")) == set(
        secret.values_list("scene__kind", "audience__kind")
    )
    assert marked.filter(post__deleted_by="author").exists()
    assert marked.filter(post__notes__contains="CASIOPEA").exists()
    assert Revision.objects.filter(text__contains="CASIOPEA").exists()
    assert all(
        rows.exists()
        for rows in (
            Call.objects.filter(outcomes__icontains="CASIOPEA", is_hidden=True),
            Combatant.objects.filter(
                character__name__contains="CASIOPEA", is_hidden=True
            ),
            Combatant.objects.filter(orders__contains="CASIOPEA"),
            Entry.objects.filter(body__contains="CASIOPEA", is_hidden=True),
            Handout.objects.filter(text__contains="CASIOPEA", is_note=True),
            Handout.objects.filter(text__contains="CASIOPEA", is_note=False),
        )
    )
    log = public[f"/campaigns/{campaign.pk}/dice-log.jsonl"]
    assert len(list(verify(log.split("\n")))) == campaign.entries.count()


@pytest.mark.parametrize(
    "compute_face",
    [
        lambda secret, nonce, index, sides: 1 + (index > 3) * index % sides,
        lambda secret, nonce, index, sides: sides - (index > 3) * index % sides,
    ],
    ids=["lowest", "highest"],
)
def test_the_demo_plays_out_whatever_its_dice_say(monkeypatch, caplog, compute_face):
    """Only the first dice of a roll are loaded, so that ties come to an end."""
    monkeypatch.setattr("games.core.dice_chain.compute_face", compute_face)
    add_demo()
    assert Combatant.objects.filter(phase="up").exists()
    assert not Post.objects.filter(text__contains="brindis del CASIOPEA").exists()
    assert caplog.text == ""


def test_every_link_works_for_the_gm():
    demo, client = add_demo(), Client()
    account = demo.accounts[0]
    assert client.login(username=account.username, password=account.password)
    assert [
        url
        for url, page in crawl(client).items()
        if "No encontrado" in page or "No permitido" in page
    ] == []


def test_a_second_demo_has_accounts_and_passwords_of_its_own():
    accounts = add_demo().accounts + add_demo().accounts
    assert (
        len({a.username for a in accounts}) == len({a.password for a in accounts}) == 12
    )


def test_the_long_scene_is_as_asked(monkeypatch):
    output = StringIO()
    # SQLite cannot open its schema editor inside the test's transaction.
    monkeypatch.setattr(
        "hipernova_site.management.commands.demo.call_command", lambda *a, **k: None
    )
    call_command("demo", posts=100, stdout=output)
    scene = Scene.objects.get(pk=output.getvalue().split()[-1].split("/")[2])
    texts = Post.objects.filter(item__scene=scene).values_list("text", flat=True)
    assert len(set(texts)) == 100
    assert 1_100 < sum(map(len, texts)) / 100 < 1_300
    assert scene.items.filter(roll__isnull=False).count() == 10
    assert scene.items.exclude(audience__kind="everyone").count() == 5


def test_the_administrator_of_an_empty_site_has_a_button(client):
    client.force_login(make_user("jefa", is_superuser=True))
    assert 'action="/demo/"' in get_text(client.get("/"))
    assert "demo-dj" in get_text(client.post("/demo/"))
    assert 'action="/demo/"' not in get_text(client.get("/"))
