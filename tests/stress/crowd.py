"""A public campaign with many players, each logged in, made without any hashing."""
import json
from types import SimpleNamespace

from django.test import Client

from games.access.viewer import get_viewer
from games.actions.campaigns.settings import create_campaign, update_campaign
from games.actions.members.membership import accept_invitation, invite
from games.actions.posts.creating import create_post
from games.actions.roster.characters import create_character
from games.actions.scenes.lifecycle import create_scene
from games.models.members import Role
from hipernova_site.accounts.models import User

HTMX = {"HX-Request": "true"}
# The public cannot open an empty scene.
OPENING_TEXT = "Amanece"


def print_table(size):
    """Runs in the site's own process."""
    gm = create_campaign(User.objects.create_user("gm"), title="Multitud")
    update_campaign(gm, is_public=True)
    invitation, seats = invite(gm, role=Role.PLAYER), []
    for number in range(size):
        user, client = User.objects.create_user(f"player{number}"), Client()
        accept_invitation(user, invitation)
        campaign_character = create_character(
            get_viewer(gm.campaign, user), name=f"PJ {number}"
        )
        client.force_login(user)
        seats.append([client.session.session_key, campaign_character.pk])
    scene = create_scene(gm, title="Plaza")
    create_post(gm, scene, voice="gm", text=OPENING_TEXT)
    print(json.dumps([gm.campaign.pk, scene.pk, seats]))


class Player:
    def __init__(self, site, session, voice):
        self.visitor, self.scene = site.visitor(), site.scene
        self.visitor.set_cookie("sessionid", session)
        self.visitor.set_cookie("csrftoken", "t" * 64)
        # In a rush, its turn can be long in coming.
        self.visitor.timeout = 300
        self.form = {
            "csrfmiddlewaretoken": "t" * 64,
            "voice": voice,
            "audience": "everyone",
        }

    def post(self, text, headers=HTMX):
        form = self.form | {"text": text}
        return self.visitor.request(f"{self.scene}post/", form, headers)

    def roll(self, nonce):
        form = self.form | {"dice": "3d6", "nonce": nonce}
        return self.visitor.request(f"{self.scene}roll/", form, HTMX)


def create_crowd(site, size):
    assert site.run("migrate").returncode == 0
    printed = site.run_python(
        f"from {__name__} import print_table; print_table({size})"
    )
    campaign, scene, seats = json.loads(printed)
    site.campaign, site.scene = f"/campaigns/{campaign}/", f"/scenes/{scene}/"
    return [Player(site, *seat) for seat in seats]


def record_of(site, player):
    """Every post's text and every roll's nonce, from a log that verifies."""
    log = player.visitor.get(f"{site.campaign}dice-log.jsonl")
    (site.directory / "log").write_text(log, encoding="utf-8")
    assert site.run("verify", "log").returncode == 0
    entries = [json.loads(json.loads(line)["body"]) for line in log.splitlines()]
    texts = site.run_python(
        "import json; from games.models import Post\n"
        "print(json.dumps([post.text for post in Post.objects.all()]))"
    )
    nonces = [entry["nonce"] for entry in entries if entry.get("nonce_by") == "browser"]
    posts = [text for text in json.loads(texts) if text != OPENING_TEXT]
    return SimpleNamespace(posts=sorted(posts), rolls=sorted(nonces))
