"""An outsider's pages and frames are the same before and after each kind of secret."""
import json
import re

import pytest
from django.urls import reverse

from games.access.scene_context import SceneContext
from games.actions.dice.rolls import reveal_roll
from games.actions.pictures import add_picture
from games.actions.posts.deleting import delete_post, restore_post
from games.actions.posts.editing import edit_post
from games.actions.recruiting import apply
from games.actions.roster.characters import create_character
from games.actions.rulings.withdrawing import withdraw_roll
from games.actions.scenes.lifecycle import create_thread, set_scene_characters
from games.demo.portraits import draw_portrait
from games.models.timeline import Item
from games.selectors.timeline.pages import PAGE_SIZE
from tests.games.routes import ALL, APPLICATION, GMS, OWNER, ROUTES, TABLE
from tests.games.routes import build_picture as a_picture
from tests.games.routes import create_route_objects
from tests.games.writing_steps import (
    compose,
    edit,
    get_composer_text,
    has_badge,
    send_due_mail,
    set_email_addresses,
)
from tests.games.writing_steps import wrap_secret as passage
from tests.table import (
    BLIND,
    GM_ONLY,
    build_audience_request,
    get_text,
    make_user,
    strip_tokens,
)

SECRET = "CASIOPEA"
LOG_ROUTES = ("dice-log", "dice-download", "dice-csv")


def add_whisper(table):
    table.gm.create_post(SECRET, notes=SECRET, to=build_audience_request(table.player))


def add_page_of_whispers(table):
    for _ in range(PAGE_SIZE + 1):
        table.player.create_post(SECRET, to=GM_ONLY)


def edit_delete_and_restore_whisper(table):
    post = table.player.create_post(SECRET, to=GM_ONLY).post
    edit_post(table.player.viewer, post, text=f"{SECRET}!", notes="")
    delete_post(table.player.viewer, post)
    restore_post(table.player.viewer, post)


def add_npc_whisper(table):
    portrait = draw_portrait(SECRET, 0)
    npc = create_character(table.gm.viewer, is_npc=True, name=SECRET, portrait=portrait)
    table.gm.create_post(SECRET, voice=npc.pk, to=build_audience_request(table.player))


def add_private_scene(table):
    scene = table.create_private_scene(title=SECRET)
    set_scene_characters(
        table.gm.viewer, scene, cast=[table.player.voice], share_past=True
    )
    table.player.create_post(SECRET, scene=scene)


def add_table_talk(table):
    table.spectator.create_post(SECRET, scene=table.talk)
    table.player.create_post(
        SECRET, scene=create_thread(table.player.viewer, title=SECRET)
    )


def add_application_thread(table):
    table.applicant.create_post(SECRET, scene=table.application)


def add_new_application(table):
    apply(make_user("newcomer"), table.campaign, character_name=SECRET, concept=SECRET)


def add_blind_roll(table):
    roll = table.player.roll_notation(reason=SECRET, to=BLIND).roll
    withdraw_roll(table.gm.viewer, roll, reason=SECRET)


def add_private_rolls(table):
    table.gm.create_post(passage("Ruan", f"{SECRET} [[1d20]]"))
    table.player.roll_notation(reason=SECRET, to=GM_ONLY)
    roll = table.gm.roll_notation(reason=SECRET, to=BLIND).roll
    reveal_roll(table.gm.viewer, roll, address=build_audience_request(table.player))


def add_wholly_secret_posts(table):
    quoted = table.gm.create_post(passage("Ruan"), notes=passage(""))
    reply = table.player.read_page("scene", table.scene.pk, quote=quoted.pk)
    assert compose(table.player, text=get_composer_text(reply)).status_code == 302
    item = table.player.create_post(passage("", f"{SECRET} @Hazel @user_spectator"))
    edit(table.player, item, passage("", f"{SECRET}!"), is_worth_rereading=True)


def edit_secrets_into_post(table):
    item = Item.objects.get(post__text="Público")
    picture = add_picture(SceneContext(table.gm.viewer, table.scene), a_picture())
    for text in (
        f"{passage('')}\n\nPúblico",
        f"Público **{passage('Ruan', f'{SECRET} @Hazel {picture}')}**",
    ):
        edit(table.gm, item, text, notes=passage(""), is_worth_rereading=True)


INSIDERS = {
    add_wholly_secret_posts: OWNER,
    edit_secrets_into_post: OWNER,
    add_whisper: OWNER,
    add_page_of_whispers: OWNER,
    edit_delete_and_restore_whisper: OWNER,
    add_npc_whisper: OWNER,
    add_private_scene: OWNER,
    add_table_talk: TABLE,
    add_application_thread: APPLICATION,
    add_new_application: GMS,
    add_blind_roll: GMS,
    add_private_rolls: OWNER,
}


def list_urls_to_compare(things):
    """Every GET route, and every cursor and filter that an outsider could hold."""
    urls = {route.url(things): route.name for route in ROUTES if route.gets}
    del urls[reverse("password-set", args=[things.reset_user, things.reset_token])]
    position = Item.objects.get(pk=things.roll).position
    for name in ("scene", "scene-updates"):
        for query in ("from=0", f"from={position + 1}", f"before={position + 1}"):
            urls[f"{reverse(name, args=[things.scene])}?{query}"] = name
    for name in ("character", "scene"):
        log = reverse("dice-log", args=[things.campaign])
        urls[f"{log}?{name}={getattr(things, name)}"] = "filtered log"
    for query in (SECRET, "publico"):
        urls[f"{reverse('search', args=[things.campaign])}?q={query}"] = "search"
        urls[f"{reverse('archive-search')}?q={query}"] = "search"
    urls[f"{reverse('scene', args=[things.scene])}?quote={things.post}"] = "quote"
    return urls


def fetch_page(person, url):
    response = person.client.get(url)
    # An uncached response expires at the current time.
    headers = dict(response.headers) | {"Expires": None}
    return response.status_code, headers, strip_tokens(get_text(response))


def strip_sealed_numbers(name, seen):
    """The one exception: the log shows that dice were heard behind the screen."""
    status, _headers, text = seen
    if name == "dice-download" and status == 200:
        return [line for line in text.splitlines() if json.loads(line)["body"]]
    if name == "dice-csv" and status == 200:
        sealed = r'\d+,"","","sealed"(,""){6}'
        return [line for line in text.splitlines() if not re.fullmatch(sealed, line)]
    rows = text.replace("</li>", "<li").split("<li")
    return [row for row in rows if 'class="sealed"' not in row and row.strip()]


@pytest.mark.parametrize("secret", INSIDERS, ids=lambda secret: secret.__name__)
def test_a_secret_changes_nothing_for_an_outsider(table, pages, settings, secret):
    table.publish()
    urls = list_urls_to_compare(create_route_objects(table))
    outsiders = table.get_people(sorted(ALL - INSIDERS[secret]))
    for role, person in outsiders.items():
        pages.open(role, person, table.scene)
    set_email_addresses(settings, outsiders.values())

    def take_snapshot():
        return {
            (role, url): strip_sealed_numbers(name, fetch_page(person, url))
            if name in LOG_ROUTES and secret in (add_blind_roll, add_private_rolls)
            else fetch_page(person, url)
            for role, person in outsiders.items()
            for url, name in urls.items()
        }

    def read_badges():
        return [has_badge(person) for person in outsiders.values()]

    # Reading moves bookmarks and marks notices, which the next reading shows.
    for url in (url for url in urls if urls[url] in ("scene", "notice", "notices")):
        for person in outsiders.values():
            person.client.get(url)
    before, lit = take_snapshot(), read_badges()
    assert pages.capture_frames(lambda: secret(table)) == {}
    # Before the pages, since reading them would cancel a mail and put out a badge.
    assert send_due_mail() == {}
    assert read_badges() == lit
    assert take_snapshot() == before
    assert any(SECRET in fetch_page(table.gm, url)[2] for url in urls)


def test_a_post_with_passages_reaches_an_outsider_as_it_would_without(
    table, pages, settings
):
    hazel = table.other_player
    set_email_addresses(settings, [hazel])
    pages.open("hazel", hazel, table.scene)

    def collect_traces(text):
        frames = pages.capture_frames(lambda: table.gm.create_post(text))
        item = table.scene.items.get()
        mail = send_due_mail()["other_player"]
        traces = [
            frames,
            mail.subject,
            mail.body,
            hazel.read_page("home"),
            hazel.read_page("search", table.campaign.pk, q="roja"),
            hazel.read_page("scene", table.scene.pk, quote=item.pk),
            hazel.read_page("post-history", item.pk),
        ]
        own = rf"{item.pk}|{item.position}|<time.*?time>|\(\d+ \w+ \d+, [\d:]+\)"
        item.delete()
        return [re.sub(own, "", strip_tokens(str(trace))) for trace in traces]

    text = "Una *luz §* roja§.\n\n> §\n\n[spoiler]§[/spoiler]\n\nY se apaga."
    secret = passage("Ruan", f"{SECRET} @Hazel")
    plain = "Una *luz* roja.\n\nY se apaga."
    assert collect_traces(text.replace("§", secret)) == collect_traces(plain)


def test_a_post_widened_after_an_edit_does_not_show_its_draft(table):
    table.publish()
    item = table.gm.create_post(
        f"Hola, {SECRET}", to=build_audience_request(table.player)
    )
    table.gm.send("post-edit", item.pk, text="Hola", audience="everyone")
    for outsider in (table.other_player, table.anonymous):
        assert SECRET not in outsider.read_page("post-history", item.pk)
        assert "edited" not in outsider.read_page("scene", table.scene.pk)
    assert SECRET in table.player.read_page("post-history", item.pk)
    assert "edited" in table.player.read_page("scene", table.scene.pk)


def test_the_public_is_not_told_who_plays_whom(table):
    table.publish()
    things = create_route_objects(table)
    for url in list_urls_to_compare(things):
        assert (
            table.player.user.username not in fetch_page(table.anonymous, url)[2]
        ), url
