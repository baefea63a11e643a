"""«El faro de Tántalo», the demo campaign. Its dice are real, so its story forks.

The word CASIOPEA marks each kind of secret, and appears nowhere else: a reader who is
not meant to know them should never find it.
"""
from dataclasses import dataclass
from typing import Mapping

from django.contrib.auth.base_user import AbstractBaseUser

from games.access.scene_context import AudienceRequest
from games.access.viewer import GM_KEY, Viewer, get_viewer
from games.actions.campaigns.settings import create_campaign
from games.actions.dice.rolls import reveal_roll
from games.actions.members.membership import accept_invitation, invite
from games.actions.posts.deleting import delete_post
from games.actions.posts.editing import edit_post
from games.actions.recruiting import apply
from games.actions.roster.characters import create_character
from games.actions.scenes.lifecycle import (
    create_scene,
    set_scene_characters,
    update_scene,
)
from games.demo.actor import BLIND, GM_ONLY, Actor
from games.demo.papers import prepare_papers
from games.demo.portraits import draw_portrait
from games.demo.sheets import fill_in_sheets
from games.demo.soup import serve_the_soup
from games.models.members import Role
from games.models.scenes import SceneKind

PARTS = {
    "dj": "GM",
    "iria": "Iria Valdemar",
    "tobias": "Tobías Okonkwo",
    "sexta": "Sexta",
    "publico": "Spectator",
    "aspirante": "Applicant",
}
PITCH = """\
El faro de Tántalo lleva cuarenta años apagado. Anoche volvió a emitir, y lo que emite \
es la matrícula de vuestra nave.

Una ópera espacial de salvamento, deudas viejas y máquinas que recuerdan demasiado."""


@dataclass(frozen=True)
class Story:
    gm: Viewer
    narrator: Actor
    keeper: Actor
    iria: Actor
    tobias: Actor
    sexta: Actor


def play(users: Mapping[str, AbstractBaseUser]) -> Story:
    story = _create_story(users)
    fill_in_sheets(story.gm, story.iria, story.tobias, story.sexta)
    prepare_papers(story.gm, story.iria)
    _play_table_talk(story)
    _play_signal_scene(story)
    _play_lantern_scene(story)
    _play_engine_room_scene(story)
    apply(
        users["aspirante"],
        story.gm.campaign,
        character_name="Doctor Anselmo Quiroga",
        concept="Un médico que firmó cuarenta partes de defunción del CASIOPEA "
        "sin ver un solo cuerpo. Quiere saber a quién enterró.",
    )
    return story


def _create_story(users: Mapping[str, AbstractBaseUser]) -> Story:
    gm = create_campaign(
        users["dj"],
        title="El faro de Tántalo",
        pitch=PITCH,
        is_public=True,
        tags=["ópera espacial", "misterio"],
        seats=4,
        content_limits="Sin tortura ni daño a menores. El romance, fuera de plano.",
    )
    accept_invitation(users["publico"], invite(gm, role=Role.SPECTATOR))
    invitation = invite(gm, role=Role.PLAYER)

    def create_actor(part: str, name: str, hue: int, description: str) -> Actor:
        campaign_character = create_character(
            accept_invitation(users[part], invitation),
            is_npc=part == "dj",
            name=name,
            description=description,
            portrait=draw_portrait(name, hue),
        )
        return Actor(get_viewer(gm.campaign, users[part]), campaign_character.pk)

    create_actor(
        "dj", "La capitana del CASIOPEA", 0, "Duerme bajo el faro. Aún no ha hablado."
    )
    return Story(
        gm,
        Actor(gm, GM_KEY),
        create_actor(
            "dj", "El Farero", 45, "Una voz educada que lleva demasiado tiempo sola."
        ),
        create_actor(
            "iria",
            PARTS["iria"],
            15,
            "Capitana del remolcador Garza Tuerta. Heredó de su madre la nave, "
            "las deudas y la costumbre de no contestar preguntas.",
        ),
        create_actor(
            "tobias",
            PARTS["tobias"],
            160,
            "Mecánico. Habla con los motores y asegura que solo le mienten los nuevos.",
        ),
        create_actor(
            "sexta",
            PARTS["sexta"],
            255,
            "Navegante sintética. No sabe qué fue de las otras cinco de su serie.",
        ),
    )


def _play_table_talk(story: Story) -> None:
    threads = story.gm.campaign.scenes.filter(kind=SceneKind.TALK)
    talk, questions = threads.order_by("position")
    gm = story.narrator.out_of_character
    gm.create_post(talk, "¡Bienvenidos! Un mensaje al día, y avisad si vais a faltar.")
    story.tobias.out_of_character.create_post(
        talk, "Me juego una cena a que todo esto acaba teniendo que ver con CASIOPEA."
    )
    story.sexta.out_of_character.create_post(
        questions, "¿Tiro antes de escribir, o después?"
    )
    gm.create_post(
        questions, "Antes: elige una aptitud, tira, y cuenta lo que haya salido."
    )


def _play_signal_scene(story: Story) -> None:
    narrator = story.narrator
    iria = story.iria
    tobias = story.tobias
    sexta = story.sexta
    scene = create_scene(story.gm, title="Una luz donde no debería")
    narrator.create_post(
        scene,
        "La *Garza Tuerta* sale del salto con un quejido de cuadernas y todo el café "
        "en el techo. Delante gira Tántalo, un gigante de gas del color de un "
        "moratón, y sobre sus anillos, fino como una aguja clavada en un mapa, el faro."
        "\n\nLas cartas dicen que está muerto. Las cartas no lo están viendo: tres "
        "destellos, una pausa, siete destellos. Y por la radio, con una paciencia "
        "terrible, una voz deletrea vuestra matrícula.",
        notes="Presentad a vuestro personaje. Cruzar los anillos es Regular (15).",
    )
    iria.create_post(
        scene,
        "Bajo el volumen hasta que la voz es solo un picor en los dientes.\n\n"
        "—Esa matrícula tiene doce años —digo—. El faro se apagó hace cuarenta. "
        "Que alguien me dé una explicación aburrida.",
    )
    narrator.create_post(
        scene,
        "Tres y siete: así llamaba tu madre a la puerta. Lo aprendió en el CASIOPEA, "
        "la nave de la que nunca quiso hablar.",
        notes="Solo tú conoces el nombre CASIOPEA.",
        to=iria.private_address,
    )
    sexta.create_post(
        scene,
        "—Dispongo de once explicaciones, capitana. Las he ordenado de más a menos "
        "aburrida, y en la primera ya hay un fantasma.\n\n"
        "Despliego la ruta entre los anillos. Parece el rastro de una mosca.",
    )
    sexta.create_post(
        scene, "Busco CASIOPEA en mi memoria, sin decírselo a nadie.", to=GM_ONLY
    )
    sexta.roll_notation(scene, "1d20+4", "Recordar CASIOPEA", to=GM_ONLY)
    if iria.succeeds(scene, "aptitude:agility", "Pilotar entre los anillos"):
        crossing = (
            "Apago los avisos de colisión, que solo saben decir lo evidente, y dejo "
            "que el hielo nos pase por encima como un río. Ni un arañazo.\n\n"
            "—Podéis respirar. Por turnos, que el aire está caro."
        )
    else:
        crossing = (
            "Esquivo el primer bloque, y el segundo. El tercero tiene el tamaño de una "
            "iglesia y se lleva la antena con un tañido que siento en las muelas.\n\n"
            "—No pensaba llamar a nadie —miento."
        )
    iria.create_post(scene, crossing)
    tobias.create_post(
        scene,
        "Asomo por la escotilla con una llave en cada mano.\n\n"
        "—No es por alarmar, pero el muelle de ese trasto acaba de abrirse solo. "
        "Y ha puesto la calefacción.\n\n"
        "[secreto=Sexta]Te hablo por el canal interno: ese muelle es de la clase del "
        "CASIOPEA.[/secreto]",
        notes="Herramientas que me caben en los bolsillos: [[1d4+1]]. @Iria, ¿bajamos?",
    )
    slip = tobias.create_post(
        scene, "Hilo equivocado: mi teoría sobre CASIOPEA iba en la mesa."
    )
    delete_post(tobias.viewer, slip.post)
    update_scene(story.gm, scene, title=scene.title, is_closed=True)


def _play_lantern_scene(story: Story) -> None:
    narrator = story.narrator
    iria = story.iria
    tobias = story.tobias
    sexta = story.sexta
    scene = create_scene(story.gm, title="La mesa puesta")
    arrival = (
        "Dentro huele a polvo caliente. Alguien ha barrido el pasillo, y bajo "
        "la gran lente hay una mesa con cuatro platos. La sopa humea."
    )
    # Drafted behind the screen, then cut and shown: the draft stays secret.
    draft = narrator.create_post(
        scene, f"{arrival} La vajilla es del CASIOPEA.", to=GM_ONLY
    )
    edit_post(story.gm, draft.post, text=arrival, notes="", address=AudienceRequest())
    story.keeper.create_post(
        scene,
        "—Llegan ustedes con cuarenta años de retraso —dice el techo, sin el menor "
        "reproche—. Siéntense, por favor. La he recalentado catorce mil veces.",
    )
    tobias.roll_notation(scene, "1d20+2", "Notar el latido del CASIOPEA", to=BLIND)
    narrator.roll_notation(
        scene,
        "2d6",
        "Horas hasta que despierte CASIOPEA",
        to=sexta.private_address,
    )
    blind_roll = narrator.roll_notation(
        scene, "1d20+1", "La paciencia del Farero", to=BLIND
    )
    if sexta.succeeds(
        scene,
        "aptitude:intellect",
        "Hablar con el faro, de máquina a máquina",
        advantage=True,
    ):
        finding = (
            "Apoyo la palma en el mamparo y saludo en un protocolo que ya nadie usa. "
            "Me contesta enseguida, como quien esperaba junto a la puerta.\n\n"
            "—Capitana, no nos llama para que vengamos. Nos llama para que nos "
            "llevemos algo."
        )
    else:
        finding = (
            "Apoyo la palma en el mamparo y saludo en un protocolo que ya nadie usa. "
            "Algo me aparta la mano con delicadeza, desde dentro.\n\n"
            "—Me ha llamado Quinta —digo—. Y me ha pedido perdón."
        )
    sexta.create_post(scene, finding)
    reveal_roll(story.gm, blind_roll.roll)
    question = "Cuento los platos dos veces.\n\n—Somos tres, Farero."
    post = iria.create_post(scene, question).post
    edit_post(iria.viewer, post, text=f"{question} ¿Para quién es el cuarto?", notes="")
    story.keeper.create_post(
        scene,
        "La luz del faro da una vuelta entera antes de que conteste.\n\n"
        "—Oh, no, capitana. El cuarto es el suyo. Los otros tres ya estaban pedidos.",
        notes="Os toca. Tobías puede escabullirse a la sala de máquinas.",
    )
    serve_the_soup(story.gm, scene, iria, tobias, sexta)


def _play_engine_room_scene(story: Story) -> None:
    narrator, tobias, sexta = story.narrator, story.tobias, story.sexta
    scene = create_scene(story.gm, title="Bajo el faro: CASIOPEA", cast=[tobias.voice])
    narrator.create_post(
        scene,
        "La escalera baja más de lo que mide la estación. Al final no hay un reactor: "
        "hay una proa, con el faro construido encima. Aún se lee el nombre, CASIOPEA.",
    )
    tobias.roll_from_sheet(
        scene, "aptitude:technique", "Abrir el CASIOPEA", ladder="20"
    )
    tobias.create_post(
        scene, "Pego la oreja al casco y llamo a Sexta. Este motor no miente."
    )
    set_scene_characters(story.gm, scene, cast=[tobias.voice, sexta.voice])
    sexta.create_post(
        scene, "—Ya estoy aquí. Tobías, ¿por qué me sé el código de esa puerta?"
    )
