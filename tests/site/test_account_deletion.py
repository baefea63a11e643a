import pytest
from django.contrib.auth import get_user_model

from games.access.viewer import GM_KEY
from games.actions.campaigns.deletion import purge_deleted_campaigns
from games.actions.campaigns.settings import create_campaign
from games.actions.posts.creating import create_post
from games.actions.scenes.lifecycle import create_scene
from games.models.campaigns import Campaign
from games.models.drafts import Draft
from tests.games.access.test_outsider import fetch_page, list_urls_to_compare
from tests.games.routes import create_route_objects
from tests.games.writing_steps import compose, edit, wrap_secret
from tests.table import PASSWORD, get_text


def has_account(person):
    return get_user_model().objects.filter(pk=person.user.pk).exists()


def test_the_story_and_the_log_stay_and_the_name_goes(table):
    urls = list_urls_to_compare(create_route_objects(table))
    ruan = table.player
    edit(ruan, ruan.create_post("Uno"), f"Adiós {wrap_secret('Hazel')}")
    compose(ruan, "draft", text="A medias")
    log = table.gm.read_page("dice-download", table.campaign.pk)
    ruan.send("account-delete", password=PASSWORD)
    assert not has_account(ruan) and not Draft.objects.exists()
    assert table.gm.read_page("dice-download", table.campaign.pk) == log
    scene = table.other_player.read_page("scene", table.scene.pk)
    assert "Adiós" in scene and "CASIOPEA" in scene
    assert [url for url in urls if "user_player" in fetch_page(table.gm, url)[2]] == []


def test_a_campaign_that_nobody_else_joined_goes_too(table):
    gm = create_campaign(table.stranger.user, title="A solas")
    text = f"[[1d6]] {wrap_secret('')}"
    create_post(gm, create_scene(gm, title="A"), voice=GM_KEY, text=text)
    table.stranger.send("account-delete", password=PASSWORD)
    purge_deleted_campaigns()
    assert list(Campaign.objects.all()) == [table.campaign]


@pytest.mark.parametrize(
    "role, password, message",
    [
        ("player", "otra", "not your password"),
        ("gm", PASSWORD, "seat first, in: Nebulosa"),
        ("admin", PASSWORD, "another administrator"),
    ],
)
def test_a_deletion_is_refused_with_its_reason(table, role, password, message):
    person = getattr(table, role)
    assert message in get_text(person.send("account-delete", password=password))
    assert has_account(person)
