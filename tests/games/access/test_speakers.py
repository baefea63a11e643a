from games.actions.roster.characters import create_character
from tests.games.writing_steps import compose
from tests.table import get_text


def test_the_composer_remembers_the_last_voice_in_each_scene(table):
    npc = create_character(table.gm.viewer, is_npc=True, name="Erakel")
    other = table.create_private_scene(table.player)
    table.gm.create_post("Alto", voice=npc.pk)
    table.gm.create_post("Por él", voice=table.player.voice)
    selected = f'value="{npc.pk}" selected'
    assert selected in table.gm.read_page("scene", table.scene.pk)
    assert selected not in table.gm.read_page("scene", other.pk)


def test_the_gm_voices_a_passing_npc_by_typing_a_name(table):
    cast = table.campaign.campaign_characters.count()
    compose(table.gm, text="Son [[1d6]] créditos", alias="La <cantinera>")
    page = table.player.read_page("scene", table.scene.pk)
    assert page.count('<span class="speaker">La &lt;cantinera&gt;</span>') == 2
    assert table.campaign.campaign_characters.count() == cast


def test_a_player_cannot_write_under_another_name(table):
    assert "write as the narrator" in get_text(compose(table.player, alias="Hazel"))
    assert not table.scene.items.exists()
