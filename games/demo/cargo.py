"""«Carga viva», the NSd20 demo: ready-made characters, a fright and a fight."""
from typing import Mapping

from django.contrib.auth.base_user import AbstractBaseUser

from characters.files import build_from_preset
from games.access.viewer import GM_KEY, Viewer, get_viewer
from games.actions.campaigns.settings import create_campaign
from games.actions.members.membership import accept_invitation, invite
from games.actions.scenes.lifecycle import create_scene
from games.actions.sheets.editing import import_character
from games.demo.actor import GM_ONLY, Actor
from games.demo.ambush import play_ambush
from games.demo.portraits import draw_portrait
from games.models.members import Role
from games.selectors.sheets.house_rules import get_rulebook

PITCH = """\
El carguero *Santa Paciencia* ha atracado solo, con las luces encendidas y la mesa del \
capitán aún caliente. En el manifiesto figuran doce contenedores. En la bodega hay \
trece."""


def play(users: Mapping[str, AbstractBaseUser]) -> Viewer:
    gm = create_campaign(
        users["dj"],
        title="Carga viva",
        pitch=PITCH,
        system="nsd20",
        is_public=True,
        status="playing",
    )
    invitation, rulebook = invite(gm, role=Role.PLAYER), get_rulebook(gm.campaign)

    def take(part: str, index: int, hue: int) -> Actor:
        ready_made = rulebook.system.ready_made[index]
        campaign_character = import_character(
            accept_invitation(users[part], invitation),
            build_from_preset(rulebook, ready_made),
            is_npc=ready_made.is_npc,
            portrait=draw_portrait(ready_made.name, hue),
        )
        return Actor(get_viewer(gm.campaign, users[part]), campaign_character.pk)

    marga = take("iria", 0, 205)
    bashir = take("tobias", 1, 120)
    runa = take("sexta", 2, 330)
    guard, narrator = take("dj", 3, 30), Actor(gm, GM_KEY)
    scene = create_scene(gm, title="El contenedor número trece")

    narrator.create_post(
        scene,
        "En el muelle nueve nieva hacia arriba: la gravedad lleva averiada desde el "
        "martes. Ante la rampa del carguero espera un guardia, con el casco bajo el "
        "brazo y cara de haber mirado dentro.",
    )
    guard.create_post(scene, "—Aquí no hay nada que ver. Lo he comprobado dos veces.")
    challenge = runa.roll_from_sheet(
        scene, "skill:intimidate", "Que se aparte", opponent=guard
    )
    guard.answers(challenge, "bonus:will")
    guard.create_post(
        scene,
        "Mira a Runa, mira la rampa y hace una cuenta que le sale mal de todos "
        "modos.\n\n"
        "—Me quedan dos semanas para jubilarme. Voy a por un café. Muy despacio.",
    )
    marga.roll_from_sheet(
        scene, "skill:search", "Registrar la bodega", dc=15, take_10=True
    )
    marga.create_post(
        scene,
        "No corro: cuento. Doce precintos de aduana, y uno pintado a mano con muy buen "
        "pulso. Ese contenedor tiene escarcha por fuera y huellas que salen de dentro.",
    )
    bashir.roll_from_sheet(
        scene, "skill:medicine", "Reconocer la fiebre del CASIOPEA", to=GM_ONLY
    )
    narrator.create_post(
        scene,
        "Sobre vuestras cabezas, una rejilla de ventilación se desatornilla sola, con "
        "mucho cuidado, como quien no quiere despertar a nadie.",
        notes="Bashir lo ve primero: salvación contra el miedo, CD 15. Su Defensa es "
        "17.",
    )
    bashir.roll_from_sheet(scene, "fear", "Lo que baja del techo", dc=15)
    marga.roll_from_sheet(
        scene,
        "weapon:pistola-reglamentaria",
        "Dos tiros a la rejilla",
        defence=17,
        double_tap=True,
        action_point=True,
    )
    narrator.create_post(
        scene,
        "El eco tarda en irse. Luego, desde el conducto, con la voz exacta de Marga, "
        "algo empieza a contar contenedores.",
    )
    stalker = take("dj", 4, 280)
    play_ambush(gm, scene, [marga, bashir, runa], stalker)
    return gm
