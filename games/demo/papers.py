"""What the GM of «El faro de Tántalo» has prepared: a handout and a private note."""
from games.access.viewer import Viewer
from games.actions.handouts import save_handout, show_handout
from games.demo.actor import Actor
from games.demo.portraits import draw_portrait
from games.models.handouts import Handout


def prepare_papers(gm: Viewer, iria: Actor) -> None:
    postcard = Handout(campaign=gm.campaign, is_note=False)
    save_handout(
        gm,
        postcard,
        title="Una postal de tu madre",
        text="*Desde el CASIOPEA, con prisa: si el faro te llama, no cenes allí.*",
        image=draw_portrait("Tántalo", 290),
    )
    show_handout(gm, postcard, [iria.voice])
    save_handout(
        gm,
        Handout(campaign=gm.campaign, is_note=True),
        title="Lo que quiere el Farero",
        text="Un relevo. La capitana del CASIOPEA no despertará mientras él siga de "
        "guardia, y él no puede irse sin dejar a alguien en su puesto.",
    )
