"""The fixed cast that tests play with."""
import re
from functools import cached_property

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser
from django.test import Client
from django.urls import reverse

from games.access.scene_context import AudienceRequest
from games.access.viewer import GM_KEY, get_viewer
from games.access.visibility import select_visible_items
from games.actions.campaigns.settings import create_campaign, update_campaign
from games.actions.dice.rolls import roll_dice
from games.actions.members import membership as members
from games.actions.posts.creating import create_post
from games.actions.recruiting import apply
from games.actions.roster.characters import create_character
from games.actions.scenes.lifecycle import create_scene
from games.actions.sheets.rolling import roll_from_sheet
from games.demo.actor import Actor
from games.models.campaigns import Campaign
from games.models.members import Role
from games.models.scenes import AudienceKind
from rules.dice.parser import parse

PASSWORD = "una frase bastante larga"
EVERYONE = AudienceRequest()
GM_ONLY = AudienceRequest(AudienceKind.GM)
BLIND = AudienceRequest(AudienceKind.BLIND)
ROLES = (
    "gm co_gm player other_player spectator applicant removed stranger admin anonymous"
).split()


def build_audience_request(*people):
    return AudienceRequest(
        AudienceKind.CHOSEN, frozenset(person.voice for person in people)
    )


def make_user(name, **fields):
    return get_user_model().objects.create_user(
        name, password=PASSWORD, language="en", **fields
    )


def strip_tokens(text):
    return re.sub(r'(?<=name="csrfmiddlewaretoken" value=")\w+', "", text)


def get_text(response):
    return response.getvalue().decode(errors="replace")


class Person:
    voice = GM_KEY

    def __init__(self, table, user):
        self.table, self.user = table, user

    @cached_property
    def client(self):
        client = Client(HTTP_ACCEPT_LANGUAGE="en")
        if self.user.is_authenticated:
            client.force_login(self.user)
        return client

    @property
    def viewer(self):
        return get_viewer(Campaign.objects.get(pk=self.table.campaign.pk), self.user)

    @property
    def member(self):
        return self.table.campaign.memberships.get(user=self.user)

    def get(self, route, *args, **query):
        return self.client.get(reverse(route, args=args), query)

    def read_page(self, route, *args, **query):
        response = self.get(route, *args, **query)
        assert response.status_code == 200
        return get_text(response)

    def read_scene(self, scene=None, **query):
        """Open a scene as a browser without JavaScript does, which loads its image."""
        page = self.read_page("scene", (scene or self.table.scene).pk, **query)
        for url in re.findall(r'<noscript><img src="([^"]+)"', page):
            assert self.client.get(url).status_code == 204
        return page

    def send(self, route, *args, **data):
        return self.client.post(reverse(route, args=args), data)

    def _get_speaker_arguments(self, scene, voice):
        scene, viewer = scene or self.table.scene, self.viewer
        return (
            viewer,
            scene,
            voice or (self.voice if scene.is_story else viewer.member_id),
        )

    def create_post(self, text, *, to=EVERYONE, scene=None, voice=None, **extra):
        viewer, scene, voice = self._get_speaker_arguments(scene, voice)
        return create_post(viewer, scene, voice=voice, text=text, address=to, **extra)

    def roll_notation(
        self, dice="1d20", *, to=EVERYONE, scene=None, voice=None, **extra
    ):
        viewer, scene, voice = self._get_speaker_arguments(scene, voice)
        return roll_dice(
            viewer, scene, voice=voice, throws=parse(dice), address=to, **extra
        )

    def update_sheet(self, values, voice=None):
        Actor(self.viewer, voice or self.voice).update_sheet(values)

    def roll_from_sheet(
        self, pick, *, to=EVERYONE, scene=None, voice=None, opponent="", **options
    ):
        viewer, scene, voice = self._get_speaker_arguments(scene, voice)
        typed = {f"option.{name}": value for name, value in options.items()}
        typed |= {"pick": pick, "opponent": opponent}
        return roll_from_sheet(viewer, scene, voice=voice, typed=typed, address=to)

    def can_see(self, item):
        return select_visible_items(self.viewer).filter(pk=item.pk).exists()


class CampaignFixture:
    """A private campaign with one scene, and one person for each of ROLES."""

    def __init__(self):
        for role in ROLES[:-1]:
            is_admin = role == "admin"
            user = make_user(f"user_{role}", is_staff=is_admin, is_superuser=is_admin)
            setattr(self, role, Person(self, user))
        self.anonymous = Person(self, AnonymousUser())

        gm = create_campaign(self.gm.user, title="Nebulosa", is_listed=True)
        self.campaign = gm.campaign
        self.invitation = members.invite(gm, role=Role.PLAYER)
        for person in (
            self.co_gm,
            self.player,
            self.other_player,
            self.spectator,
            self.removed,
        ):
            members.accept_invitation(person.user, self.invitation)
        members.change_role(gm, self.co_gm.member, role=Role.CO_GM)
        members.change_role(gm, self.spectator.member, role=Role.SPECTATOR)
        members.remove_member(gm, self.removed.member)
        for person, name in [(self.player, "Ruan"), (self.other_player, "Hazel")]:
            person.campaign_character = create_character(person.viewer, name=name)
            person.voice = person.campaign_character.pk
        self.talk = self.campaign.scenes.order_by("position").first()
        self.scene = create_scene(gm, title="El puente")
        self.application = apply(
            self.applicant.user,
            self.campaign,
            character_name="Ivonne",
            concept="Piloto",
        )

    def publish(self, is_public=True):
        update_campaign(self.gm.viewer, is_public=is_public)

    def get_people(self, roles=ROLES):
        return {role: getattr(self, role) for role in roles}

    def get_readers(self, item):
        return {
            role for role, person in self.get_people().items() if person.can_see(item)
        }

    def create_private_scene(self, *people, title="La bodega"):
        return create_scene(self.gm.viewer, title=title, cast=[p.voice for p in people])
