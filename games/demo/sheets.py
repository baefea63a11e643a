"""The crew's sheets in «El faro de Tántalo», with a secret in each private part."""
from functools import partial

from characters.editor import Editor
from characters.merge import Edit
from games.access.viewer import Viewer
from games.actions.sheets import notes
from games.actions.sheets.editing import review_sheet, submit_sheet
from games.actions.sheets.house_rules import save_house_rules
from games.demo.actor import Actor
from games.selectors.sheets.house_rules import (
    check_house_rules,
    get_house_schema,
    get_rulebook,
)

APTITUDES = ("vigor", "agility", "intellect", "perception", "presence", "technique")


def fill_in_sheets(gm: Viewer, iria: Actor, tobias: Actor, sexta: Actor) -> None:
    _write_house_rules(gm)
    crew = {
        iria: ((1, 4, 0, 3, 3, 2), "Su madre sirvió en el CASIOPEA."),
        tobias: ((3, 1, 2, 3, 0, 4), "Lleva al cuello una tuerca del CASIOPEA."),
        sexta: ((0, 2, 4, 3, 1, 3), "Su número de serie empieza por CASIOPEA."),
    }
    for actor, (values, background) in crew.items():
        actor.viewer.campaign.refresh_from_db()
        aptitudes = {f"aptitudes.{key}.value": n for key, n in zip(APTITUDES, values)}
        actor.update_sheet(aptitudes | {"background.text": background})
        submit_sheet(actor.viewer, actor.campaign_character)
    iria.update_sheet(
        {
            "talents.new:1.talent": "nacida-en-cabina",
            "weapons.new:1.name": "Pistola de bengalas",
            "weapons.new:1.damage": "1d8",
            "weapons.new:1.capacity": 2,
        }
    )
    review_sheet(gm, iria.campaign_character, number=2, approve=True)
    comment = "¿De dónde sacó esa tuerca del CASIOPEA? Cuéntamelo en el trasfondo."
    review_sheet(
        gm, tobias.campaign_character, number=1, approve=False, comment=comment
    )
    for viewer, text in [
        (iria.viewer, "No contarle a nadie lo del CASIOPEA."),
        (gm, "Iria es la heredera legal del CASIOPEA."),
    ]:
        edit = Edit({"notes": {"text": ""}}, {"notes": {"text": text}})
        notes.save_notes(viewer, iria.campaign_character, edit, of_gm=viewer.is_gm)


def _write_house_rules(gm: Viewer) -> None:
    rulebook = get_rulebook(gm.campaign)
    schema = get_house_schema(rulebook)
    typed = {
        "counters.new:1.name": "Resuello",
        "counters.new:1.start": 10,
        "feats.new:1.name": "Nacida en cabina",
        "feats.new:1.text": "A los mandos de una nave, pocas cosas la sorprenden.",
        "feats.new:1.bonus": 2,
        "feats.new:1.target": "aptitude:agility",
        "feats.new:1.situational": True,
    }
    editor = Editor(schema, rulebook.house, typed)
    save_house_rules(gm, editor.edit(partial(check_house_rules, schema)))
