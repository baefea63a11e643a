"""A called roll in «El faro de Tántalo». One of the crew has yet to make it."""
from datetime import timedelta

from games.access.viewer import Viewer
from games.actions.roll_requests.requesting import (
    Request,
    ResolutionMode,
    call_for_roll,
)
from games.actions.rulings.rolls import overrule_roll
from games.demo.actor import Actor
from games.models.scenes import Scene

OUTCOMES = {
    "success": "{nombre} aparta la cuchara a tiempo: el vapor de la sopa huele a "
    "sedante de criosueño.",
    "failure": "{nombre} prueba la sopa. Está buenísima, y de pronto la silla parece "
    "muy cómoda.",
    # A check with a difficulty is never partial, so nobody reads this one.
    "partial": "{nombre} reconoce el brindis del CASIOPEA, un sorbo demasiado tarde.",
}


def serve_the_soup(
    gm: Viewer, scene: Scene, iria: Actor, tobias: Actor, sexta: Actor
) -> None:
    perception = {"pick": "aptitude:perception"}
    whisper = Request([sexta.voice], perception, reason="Oír respirar al CASIOPEA")
    call_for_roll(gm, scene, whisper, ResolutionMode.BLIND)
    request = Request(
        [iria.voice, tobias.voice],
        perception | {"option.difficulty": "13"},
        reason="Antes de la primera cucharada",
        is_hidden=True,
        outcomes=OUTCOMES,
        within=timedelta(days=3),
    )
    roll = tobias.makes(call_for_roll(gm, scene, request)).roll
    overrule_roll(gm, roll, reason="Sea como sea, el Farero ha visto tu cara.")
