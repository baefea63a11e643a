"""A scene as long as asked, for seeing how the site behaves after years of play."""
from random import Random

from django.db import transaction

from games.actions.scenes.lifecycle import create_scene
from games.demo.actor import GM_ONLY
from games.demo.story import Story
from games.models.scenes import Scene

POST_LENGTH = 1_200
# Short transactions leave a running server its turns at the write lock.
BATCH_SIZE = 50

_SUBJECTS = (
    "La *Garza Tuerta*|El faro|Una baliza huérfana|El viejo reactor|La tormenta|"
    "Un dron de carga|La sombra de Tántalo|El piloto automático|**Algo sin nombre**"
).split("|")
_DEEDS = (
    "cruje como un barco de madera|cambia de rumbo sin avisar|se apaga un instante|"
    "repite la misma señal|deja un rastro de escarcha|despierta con un zumbido|"
    "tarda demasiado en responder|se pierde de vista|vuelve a encender sus luces"
).split("|")
_SETTINGS = (
    "al borde de los anillos|mientras dormimos por turnos|antes del cambio de guardia|"
    "y nadie se atreve a comentarlo|bajo una lluvia de hielo|una vez más|"
    "como si supiera que miramos|a dos días del puerto más cercano"
).split("|")
_LINES = (
    "—No me gusta este silencio.|—Dame diez minutos y un soldador.|"
    "—¿Alguien más ha oído eso?|—Anótalo en el diario, pero con letra pequeña.|"
    "- Seguimos adelante, y que sea lo que el vacío quiera."
).split("|")
_DICE = ("1d20+3 >= 15", "2d20kh1+2", "3d8", "4d6kh3", "1d100 <= 40", "1d20+4, 1d8+2")
_REASONS = ("Pilotar", "Reparar el casco", "Escuchar", "Calcular el salto", "Convencer")


def _generate_prose(random: Random) -> str:
    text = ""
    length = POST_LENGTH + random.randint(-230, 170)
    while len(text) < length:
        text += " ".join(map(random.choice, (_SUBJECTS, _DEEDS, _SETTINGS))) + "."
        text += random.choice([" "] * 5 + ["\n\n", f"\n\n{random.choice(_LINES)}\n\n"])
    return text.strip()


def add_long_scene(story: Story, posts: int) -> Scene:
    scene = create_scene(story.gm, title="Diario de a bordo")
    players = [story.iria, story.tobias, story.sexta]
    random = Random(posts)
    for first in range(1, posts + 1, BATCH_SIZE):
        with transaction.atomic():
            for number in range(first, min(first + BATCH_SIZE, posts + 1)):
                actor = random.choice([story.narrator, *players])
                if number % 10 == 0:
                    actor.roll_notation(
                        scene, random.choice(_DICE), random.choice(_REASONS)
                    )
                if number % 20 == 15:
                    to = random.choice(
                        [GM_ONLY, random.choice(players).private_address]
                    )
                    actor.create_post(
                        scene, f"CASIOPEA. {_generate_prose(random)}", to=to
                    )
                else:
                    actor.create_post(scene, _generate_prose(random))
    return scene
