import pytest
from django.core.exceptions import ValidationError

from games.actions.campaigns.settings import update_campaign
from games.actions.roster.characters import (
    create_character,
    transfer_character,
    update_character,
)
from games.markup.post_source import PostSource
from games.markup.render import render
from games.markup.secret_blocks import MAX_PASSAGES
from tests.games.routes import GMS, OWNER, PLAYERS
from tests.games.writing_steps import (
    compose,
    edit,
    get_composer_text,
    read_by,
    wrap_secret,
)
from tests.table import build_audience_request, get_text


def get_word_readers(table, item, word="CASIOPEA"):
    people = table.get_people(table.get_readers(item)).items()
    return {role for role, person in people if word in read_by(person, item)}


@pytest.mark.parametrize(
    "passage, readers",
    [
        (wrap_secret("Ruan"), OWNER),
        (wrap_secret("rúan, HAZEL"), PLAYERS),
        (wrap_secret("Ruan y Hazel"), PLAYERS),
        (wrap_secret("DJ"), GMS),
        (wrap_secret("Ruan", "(bajito) CASIOPEA") + "(sigue)", OWNER),
        ("[secreto]CASIOPEA[/secreto]", GMS),
        ('[SECRET = "Ruan"]CASIOPEA[/Privado]', OWNER),
        ("[private=Ruan]CASIOPEA[/private]", OWNER),
        ("[note=Ruan]CASIOPEA\n\nCASIOPEA[/note]", OWNER),
    ],
)
def test_a_passage_is_for_those_it_names_and_the_gms(table, passage, readers):
    table.publish()
    item = table.gm.create_post(f"Llueve. {passage}", notes=passage)
    assert get_word_readers(table, item) == readers


def test_a_speaker_reads_their_own_passage(table):
    item = table.player.create_post(f"Sonrío. {wrap_secret('Hazel')}")
    assert get_word_readers(table, item) == PLAYERS


@pytest.mark.parametrize(
    "text, as_if",
    [
        ("Uno § dos", "Uno dos"),
        ("Uno §, dos §.", "Uno, dos."),
        ("§ Uno § §", "Uno"),
        ("Uno\n§\ndos", "Uno\ndos"),
        ("Uno\n\n§\n\ndos", "Uno\n\ndos"),
        ("[quote=Narrador]\n§\n[/quote]\nSí", "Sí"),
        ("Uno [spoiler][b]§ §[/B][/spoiler] dos", "Uno dos"),
        ("Uno **§** dos", "Uno dos"),
        ("**Uno §** *§ dos*", "**Uno** *dos*"),
        ("*Uno* § *dos*", "*Uno* *dos*"),
        ("Uno (§) dos «§»", "Uno dos"),
        ("* uno\n* §\n* dos", "* uno\n* dos"),
        ("> §\n\nSí\n\n# §", "Sí"),
        ("—Hola\n—§\n—Adiós", "—Hola\n—Adiós"),
        ("Uno\n\n---\n\n§", "Uno\n\n---"),
    ],
)
def test_the_text_closes_up_as_if_the_passage_had_never_been_typed(text, as_if):
    seen = PostSource(text.replace("§", wrap_secret("Ruan"))).split_visible_segments({})
    assert seen == PostSource(as_if).split_visible_segments({})


@pytest.mark.parametrize(
    "text, message",
    [
        ("[secreto=Ruan]x", "never closed"),
        ("x[/secreto]", "never opened"),
        (wrap_secret("Ruan", wrap_secret("Hazel")), "not closed before the next"),
        ("[secreto=Ruan]x[secreto]", "not closed before the next"),
        ("[secreto=Ruan]x[/secreto", "mistyped"),
        ("[secreto=Ruan]x[\\secreto]", "mistyped"),
        ("[secreto=Ruan x", "mistyped"),
        ("[secreto Ruan]x", "mistyped"),
        ("[secreto:Ruan]x", "mistyped"),
        ("[secrto=Ruan]x[/secrto]", "mistyped"),
        ("[sercreto]x", "mistyped"),
        ("(secreto=Ruan)x(/secreto)", "mistyped"),
        ("<secret>x</secret>", "mistyped"),
        ("[susurro=Ruan]x", "mistyped"),
        *(
            (text, "write [secreto=Name]")
            for text in (
                "[susurro=Ruan]x[/susurro]",
                "[Susurro:Ruan]x[/susurro]",
                "[susurro]x[/susurro]",
                "[whisper=GM]x[/whisper]",
                "[oculto]x[/OCULTO]",
                "[gm]x[/gm]",
                "[solo para el DJ]x[ / solo para el DJ ]",
                "[susuro]x[\\susurro]",
                "[oculto]x[oculto/]",
                "[oculto]x[/]",
                "<susurro>x</susurro>",
                "{gm}x{/gm}",
                "(oculto)x(/oculto)",
                wrap_secret("Ruan", "[gm]x[/gm]"),
            )
        ),
        (wrap_secret("Ruam"), "Nobody here is called “Ruam”"),
        (wrap_secret("Ruan, Ruam"), "Nobody here is called “Ruam”"),
        (wrap_secret("Ruan") * (MAX_PASSAGES + 1), "secret passages"),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_secret_stops_the_post_and_keeps_the_text(table, text, message):
    response = compose(table.gm, text=text)
    assert message in get_text(response)
    assert get_composer_text(response) == text
    assert not table.scene.items.exists()


@pytest.mark.parametrize(
    "text",
    [
        "Es un secreto (secreto a voces)",
        "[nota] y [risas]",
        "[secreto a voces](https://a.example)",
        r"Escribe \[secreto=Ruan]",
        r"Escribe \[gm]así\[/gm]",
        "[/roll](https://a.example) y [1/2] (y/o) <b>HTML</b> [b]negrita[/B]",
    ],
)
def test_prose_about_secrets_is_not_taken_for_one(text):
    assert not PostSource(text).validate().passages


def test_a_first_name_serves_unless_two_share_it(table):
    create_character(table.player.viewer, name="Ana Solís")
    assert (
        get_word_readers(table, table.gm.create_post(f"A {wrap_secret('ana')}"))
        == OWNER
    )
    create_character(table.other_player.viewer, name="Ana Vega")
    with pytest.raises(ValidationError, match="any of: Ana Solís, Ana Vega"):
        table.gm.create_post(wrap_secret("ana"))


def test_a_passage_reaches_nobody_whom_its_post_does_not(table):
    with pytest.raises(ValidationError, match="not among the post's recipients"):
        table.gm.create_post(
            wrap_secret("Hazel"), to=build_audience_request(table.player)
        )
    with pytest.raises(ValidationError, match="Nobody here"):
        table.gm.create_post(
            wrap_secret("Hazel"), scene=table.create_private_scene(table.player)
        )


def test_a_post_of_passages_alone_exists_only_for_their_readers(table):
    assert table.get_readers(table.gm.create_post(f"… {wrap_secret('Ruan')}")) == OWNER
    assert table.spectator.can_see(table.gm.create_post(f"🎲 {wrap_secret('Ruan')}"))


def test_one_passages_reader_is_not_told_of_the_others(table):
    table.gm.create_post(wrap_secret("Ruan", "Uno") + wrap_secret("Hazel"))
    page = table.player.read_page("scene", table.scene.pk)
    post = page[page.index("<article") : page.index("</article>")]
    assert "Uno" in post and "Hazel" not in post and "CASIOPEA" not in post


def test_a_passage_stays_with_its_character_whoever_takes_the_name(table):
    item = table.gm.create_post(f"Uno {wrap_secret('Ruan')}")
    update_character(table.gm.viewer, table.player.campaign_character, name="Otro")
    update_character(
        table.gm.viewer, table.other_player.campaign_character, name="Ruan"
    )
    edit(table.gm, item, f"Dos {wrap_secret('Ruan')}")
    assert get_word_readers(table, item) == OWNER
    heir = table.other_player.member
    transfer_character(table.gm.viewer, table.player.campaign_character, player=heir)
    assert get_word_readers(table, item) == GMS | {"other_player"}


def test_the_preview_says_who_will_read_what(table):
    def preview(text):
        return get_text(compose(table.gm, "scene-preview", text=text))

    mixed = preview(f"Llueve {wrap_secret('ruan, hazel')}")
    assert "Only for: Hazel, Ruan" in mixed and "Everyone here reads it" in mixed
    assert "It is all secret" in preview(wrap_secret("Ruan"))


def test_a_text_that_everyone_reads_whole_refuses_a_passage():
    with pytest.raises(ValidationError, match="only in a post"):
        render(wrap_secret("Ruan"))


def test_the_administrator_reads_no_passage_of_a_public_post(table):
    table.publish()
    item = table.gm.create_post(
        f"Llueve {wrap_secret('Ruan')}", notes=wrap_secret("Ruan")
    )
    for page in (
        table.admin.read_page("admin:games_post_changelist"),
        table.admin.read_page("admin:games_post_change", item.pk),
    ):
        assert "Llueve" in page and "CASIOPEA" not in page
    assert item.pk not in table.admin.read_page(
        "admin:games_post_changelist", q="CASIOPEA"
    )


def test_the_administrator_sees_no_sign_of_a_secret_edit(table):
    def read_posts():
        return table.admin.read_page("admin:games_post_changelist").partition(
            "<tbody>"
        )[2]

    table.publish()
    item = table.player.create_post("Uno")
    table.player.create_post("Dos")
    before = read_posts()
    edit(table.gm, item, f"Uno {wrap_secret('Ruan')}")
    assert read_posts() == before


def test_a_pitch_whose_start_looks_like_a_mistyped_secret_is_still_listed(table):
    update_campaign(table.gm.viewer, pitch="a" * 394 + "[/notebook]")
    assert "Nebulosa" in table.anonymous.read_page("board")
