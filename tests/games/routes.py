"""The role table: who may use each route, and who is not even told that it exists."""
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

from django.urls import URLResolver, get_resolver, reverse

from characters.pictures import create_named_file
from games.access.scene_context import SceneContext
from games.actions.archive.settings import update_archive_settings
from games.actions.fights.combatant_actions import leave_orders
from games.actions.fights.joining import Squad, add_combatants
from games.actions.fights.management import update_fight
from games.actions.handouts import save_handout, show_handout
from games.actions.pictures import add_picture
from games.actions.posts.deleting import delete_post
from games.actions.roll_requests.requesting import Request, call_for_roll
from games.actions.roster.characters import create_character, update_character
from games.actions.scenes.lifecycle import create_scene
from games.demo.portraits import draw_portrait
from games.markup.inline import PICTURE
from games.models.fights import Fight
from games.models.handouts import Handout
from games.models.jobs import JobKind
from games.models.roster import CampaignCharacter
from games.tasks.notification_mail import get_unsubscribe_signer
from games.tasks.queue import enqueue
from hipernova_site.accounts.actions import build_password_reset_link
from hipernova_site.accounts.models import SignupInvitation
from tests.games.sheet_steps import play_under
from tests.table import BLIND, GM_ONLY, ROLES

ALL = frozenset(ROLES)
SIGNED_IN = ALL - {"anonymous"}
GMS = frozenset({"gm", "co_gm"})
OWNER = GMS | {"player"}
PLAYERS = OWNER | {"other_player"}
TABLE = PLAYERS | {"spectator"}
MEMBERS = TABLE | {"applicant"}
APPLICATION = GMS | {"applicant"}
# These widen to everybody once the campaign is public.
STORY, FRONT_PAGE, ARCHIVE = "story", "front page", "archive"


@dataclass(frozen=True)
class Route:
    name: str
    # Attributes of `create_route_objects`, for the URL.
    args: str = ""
    # Others get the 404 of something missing.
    known_to: object = ALL
    # Others are refused. By default, all who know of it.
    open_to: object = None
    # What a POST sends, as a dict or a function of the person. None for no POST.
    data: object = None
    # None where another row covers the route's GET.
    gets: bool | None = True
    needs_login: bool = False

    def url(self, things):
        return reverse(self.name, args=[getattr(things, a) for a in self.args.split()])

    def audiences(self, is_public):
        private = {STORY: TABLE, FRONT_PAGE: TABLE | {"applicant"}, ARCHIVE: GMS}
        known = self.known_to
        if known in private:
            known = ALL if is_public else private[known]
        return known, self.open_to or known


def build_action_route(name, args, known_to, open_to, data=None):
    return Route(name, args, known_to, open_to, data or {"ok": ""}, gets=False)


def build_post_form(person):
    return {"voice": person.voice, "audience": "everyone", "text": "Hola", "dice": "d6"}


def build_own_form(person):
    return build_post_form(person) | {"voice": person.viewer.member_id}


def build_sheet_form(person):
    voice = person.table.player.voice if person.viewer.is_gm else person.voice
    return build_post_form(person) | WILL | {"voice": voice}


def upload(person):
    return build_post_form(person) | {"picture": build_picture()}


WILL = {"pick": "bonus:will"}
CAMPAIGN = {
    "title": "T",
    "system": "nsd20",
    "pace": 24,
    "status": "playing",
    "seats": 3,
}
CONFIRM = {"ok": ""}
NAMED = {"name": "N", "title": "T", "audience": "everyone"}

ROUTES = [
    Route("home"),
    Route("archive"),
    Route("board"),
    Route("healthz"),
    Route("listing", "campaign"),
    Route("join", "token"),
    Route("login"),
    Route("signup"),
    Route("invited-signup", "signup_token"),
    Route("password-reset"),
    Route("password-set", "reset_user reset_token"),
    Route("preferences", open_to=SIGNED_IN, needs_login=True),
    Route("password-change", open_to=SIGNED_IN, needs_login=True),
    Route("campaign-new", open_to=SIGNED_IN, data=CAMPAIGN, needs_login=True),
    build_action_route("logout", "", ALL, ALL),
    build_action_route("appearance", "", ALL, ALL),
    build_action_route("demo", "", ALL, {"admin"}),
    Route("campaign", "campaign", FRONT_PAGE),
    Route("campaign-settings", "campaign", FRONT_PAGE, GMS, CAMPAIGN),
    Route("leave", "campaign", FRONT_PAGE, TABLE - {"gm"} | {"applicant"}, CONFIRM),
    Route("character-new", "campaign", FRONT_PAGE, PLAYERS, NAMED),
    Route("npc-new", "campaign", FRONT_PAGE, GMS, NAMED),
    Route("scene-new", "campaign", FRONT_PAGE, GMS, NAMED),
    Route("thread-new", "campaign", FRONT_PAGE, PLAYERS, NAMED),
    Route("dice-log", "campaign", STORY),
    Route("dice-download", "campaign", STORY),
    Route("members", "campaign", TABLE),
    build_action_route("invite", "campaign", TABLE, GMS, {"role": "player"}),
    build_action_route("revoke", "campaign invitation", TABLE, GMS),
    Route("member-role", "member", TABLE, GMS, {"role": "spectator"}),
    Route("member-role", "co_gm_member", TABLE, {"gm"}, {"role": "player"}),
    Route("member-remove", "member", TABLE, GMS, CONFIRM),
    Route("member-remove", "co_gm_member", TABLE, {"gm"}, CONFIRM),
    Route("member-seat", "member", TABLE, {"gm"}, CONFIRM),
    Route("character", "character", STORY),
    Route("character", "hidden_npc", GMS),
    Route("portrait", "character", STORY),
    Route("portrait", "hidden_npc", GMS),
    Route("character-edit", "character", STORY, OWNER, NAMED),
    build_action_route("character-retire", "idle_character", STORY, OWNER),
    Route("character-hand-over", "character", STORY, GMS, {"player": ""}),
    Route("scene", "scene", STORY),
    Route("scene", "private_scene", OWNER),
    Route("scene", "talk", TABLE),
    Route("scene", "application", APPLICATION),
    Route("scene-updates", "scene", STORY),
    Route("scene-updates", "private_scene", OWNER),
    Route("scene-updates", "talk", TABLE),
    Route("scene-updates", "application", APPLICATION),
    build_action_route("scene-post", "scene", STORY, PLAYERS, build_post_form),
    build_action_route("scene-post", "private_scene", OWNER, OWNER, build_post_form),
    build_action_route("scene-post", "talk", TABLE, TABLE, build_own_form),
    build_action_route(
        "scene-post", "application", APPLICATION, APPLICATION, build_own_form
    ),
    build_action_route("scene-preview", "scene", STORY, PLAYERS, build_post_form),
    build_action_route("scene-roll", "scene", STORY, PLAYERS, build_post_form),
    build_action_route("scene-roll", "talk", TABLE, PLAYERS, build_own_form),
    Route("scene-edit", "scene", STORY, GMS, NAMED),
    Route("scene-cast", "scene", STORY, GMS, NAMED),
    build_action_route("scene-move", "scene", STORY, GMS),
    build_action_route("scene-delete", "empty_scene", TABLE, GMS),
    build_action_route(
        "application-answer", "application", APPLICATION, GMS, {"accept": ""}
    ),
    Route("item", "post", STORY),
    Route("item", "whisper", OWNER),
    Route("item", "blind_roll", GMS),
    Route("post-history", "post", STORY),
    Route("post-history", "whisper", OWNER),
    Route("post-edit", "post", STORY, OWNER, {"text": "B", "audience": "unchanged"}),
    build_action_route("post-delete", "post", STORY, OWNER),
    build_action_route("post-restore", "deleted_post", OWNER, OWNER),
    Route("roll-reveal", "private_roll", OWNER, GMS, {"audience": "everyone"}),
    Route("roll-withdraw", "roll", STORY, GMS, {"reason": "Error"}),
    # Sheets and rules.
    Route("rules"),
    Route("rules-system", "system"),
    Route("rules-odds", "system"),
    Route("character-upload", "campaign", FRONT_PAGE, PLAYERS),
    Route("npc-upload", "campaign", FRONT_PAGE, GMS),
    build_action_route("ready-made", "campaign zero", FRONT_PAGE, PLAYERS),
    build_action_route("ready-made", "campaign npc_index", FRONT_PAGE, GMS),
    Route("house-rules", "campaign", TABLE),
    Route("house-rules", "campaign", TABLE, GMS, {"save": ""}, gets=None),
    Route("sheet", "character", OWNER),
    Route("sheet", "character", OWNER, GMS, {"number": 1, "approve": ""}, gets=None),
    Route("sheet", "hidden_npc", GMS),
    Route("sheet-edit", "character", OWNER, data={"save": ""}),
    build_action_route("sheet-submit", "character", OWNER, {"player"}),
    Route("sheet-history", "character", OWNER),
    Route("sheet-history", "character", OWNER, GMS, {"number": 1}, gets=None),
    Route("own-notes", "character", OWNER, {"player"}, {"save": ""}),
    Route("gm-notes", "character", OWNER, GMS, {"save": ""}),
    Route("character-download", "character", OWNER),
    Route("character-copy", "character", OWNER),
    build_action_route("scene-odds", "scene", STORY, PLAYERS, build_post_form),
    build_action_route("scene-check", "scene", STORY, PLAYERS, build_sheet_form),
    Route("challenge-answer", "challenge", STORY, OWNER, WILL | {"roll": ""}),
    # Running the game.
    Route("dashboard", "campaign", TABLE, GMS),
    Route("preparation", "campaign", TABLE, GMS),
    Route("view-as", "scene", STORY, GMS),
    Route("absence", "campaign", TABLE, data={"away_until": "2100-01-01"}),
    build_action_route("pass", "scene character", STORY, OWNER),
    build_action_route("dismiss", "post", STORY, GMS),
    Route("call", "scene", STORY, GMS, {"text": "Hola"}),
    Route("call-answer", "call character", STORY, OWNER, {"roll": ""}),
    build_action_route("call-roll", "call character", STORY, OWNER),
    build_action_route("call-automatic", "call character", STORY, GMS),
    build_action_route("call-impossible", "call character", STORY, GMS),
    Route("call-confirm", "call character", STORY, GMS, CONFIRM),
    build_action_route("call-cancel", "call", STORY, GMS),
    Route("call-outcomes", "call", STORY, GMS),
    build_action_route("roll-numbers", "call", STORY, GMS),
    Route("roll-rule", "roll", STORY, GMS, {"grade": "success", "reason": "Porque sí"}),
    build_action_route("success-end", "roll", STORY, GMS),
    Route("hint", "hint", STORY, GMS, {"text": "Mira arriba"}),
    Route("character-rule", "character", OWNER, GMS),
    build_action_route("numbers-show", "hidden_npc", GMS, GMS),
    build_action_route("numbers-hide", "character", STORY, GMS),
    Route("clock", "scene", STORY, GMS, {"by": "1 h", "seen": 0}),
    Route("fight-join", "scene", STORY, GMS),
    Route("fight", "scene", TABLE, GMS, {"is_strict": "on"}),
    build_action_route("fight-end", "scene", TABLE, GMS),
    Route("fight-map", "scene", TABLE),
    Route("turn", "combatant", TABLE, OWNER, {"do": "note", "note": "A", "step": 0}),
    Route("turn", "hidden_combatant", GMS),
    build_action_route("turn-end", "combatant step", TABLE, OWNER),
    build_action_route("flee", "combatant step", TABLE, OWNER),
    build_action_route("surrender", "combatant step", TABLE, OWNER),
    build_action_route("turn-give", "combatant step", TABLE, GMS),
    build_action_route("turn-orders", "combatant step", TABLE, GMS),
    build_action_route("combatant-up", "combatant step", TABLE, GMS),
    build_action_route("combatant-down", "combatant step", TABLE, GMS),
    build_action_route("combatant-reveal", "hidden_combatant zero", GMS, GMS),
    build_action_route("nudge", "scene character", STORY, GMS),
    build_action_route("campaign-pause", "campaign", FRONT_PAGE, GMS),
    Route("handouts", "campaign", TABLE),
    Route("handout-new", "campaign", TABLE, GMS, NAMED),
    Route("note-new", "campaign", TABLE, GMS, NAMED),
    Route("handout", "handout", OWNER),
    Route("handout", "handout", OWNER, GMS, CONFIRM, gets=None),
    Route("handout", "note", GMS),
    Route("handout-image", "handout", OWNER),
    Route("handout-edit", "handout", OWNER, GMS, NAMED),
    Route("handout-delete", "handout", OWNER, GMS, CONFIRM),
    # Writing and keeping up.
    Route("unread", "scene", STORY),
    Route("unread", "private_scene", OWNER),
    build_action_route("item-read", "post", STORY, MEMBERS),
    build_action_route("item-unread", "post", STORY, MEMBERS),
    Route("scene-seen", "scene", STORY, MEMBERS, {"positions": "1"}),
    Route("form-draft", open_to=SIGNED_IN, data={"key": "/", "values": "{}"}),
    build_action_route("draft", "scene", STORY, MEMBERS, build_post_form),
    build_action_route("draft-discard", "scene post", STORY, MEMBERS),
    build_action_route("picture-upload", "scene", STORY, PLAYERS, upload),
    Route("picture", "picture", STORY),
    Route("picture", "secret_picture", OWNER),
    Route("post-quote", "post", STORY),
    Route("post-quote", "whisper", OWNER),
    Route("post-report", "post", STORY, SIGNED_IN, {"comment": "No"}, needs_login=True),
    Route("post-report", "whisper", OWNER),
    Route("post-report", "roll", STORY, SIGNED_IN, {"comment": "No"}, needs_login=True),
    Route("search", "campaign", FRONT_PAGE),
    Route("archive-search"),
    Route("notices", open_to=SIGNED_IN, data=CONFIRM, needs_login=True),
    Route("notice", "notice", frozenset({"player"})),
    Route("mailing", open_to=SIGNED_IN, data=CONFIRM, needs_login=True),
    Route("unsubscribe", "unsubscription", data=CONFIRM),
    Route("email-confirm", "token", open_to=SIGNED_IN, needs_login=True),
    Route("account-download", open_to=SIGNED_IN, needs_login=True),
    Route("account-delete", open_to=SIGNED_IN, needs_login=True),
    # The archive, books and moving.
    Route("story", "campaign", ARCHIVE),
    Route("feed", "campaign", ARCHIVE),
    Route("chapter", "campaign scene", ARCHIVE),
    Route("chapter", "campaign private_scene", frozenset()),
    Route("chapter", "campaign talk", frozenset()),
    Route("preview", "campaign campaign_path", TABLE, GMS),
    Route("sitemap"),
    Route("robots"),
    Route("cover", "campaign", STORY),
    Route("luck", "campaign", STORY),
    Route("dice-csv", "campaign", STORY),
    Route("book", "campaign", STORY, data={"format": "epub"}),
    Route("job", "job", frozenset({"gm"})),
    Route("job-file", "job", frozenset({"gm"})),
    build_action_route("export", "campaign", TABLE, GMS),
    Route("import", open_to=SIGNED_IN, needs_login=True),
    Route("publishing", "campaign", TABLE, GMS, CONFIRM),
    Route("open-kind", "campaign kind", TABLE, GMS, CONFIRM),
    Route("open-scene", "private_scene", OWNER, GMS, CONFIRM),
    Route("open-post", "whisper", OWNER, GMS, CONFIRM),
    build_action_route("close-secrets", "campaign", TABLE, GMS),
    build_action_route("naming", "campaign", TABLE, TABLE),
    build_action_route("character-invite", "unclaimed", STORY, GMS),
]


def create_fight_objects(table, npc):
    gm, player, scene = table.gm.viewer, table.player, table.scene
    for person in (player, table.other_player):
        person.update_sheet({"points.left": 3})
    add_combatants(
        gm, scene, [Squad(player.voice, is_ally=True), Squad(npc.pk, hidden=1)]
    )
    fight = Fight.objects.get(scene=scene)
    update_fight(
        gm,
        fight,
        is_strict=False,
        is_threatening=True,
        turn_limit=None,
        map=build_picture(),
    )
    combatant = fight.combatants.get(character=player.voice)
    leave_orders(player.viewer, combatant, "Huir", {"pick": "move"})
    handout, note = (Handout(campaign=table.campaign, is_note=n) for n in (False, True))
    for each in (handout, note):
        save_handout(gm, each, title="Carta", text="Querida", image=build_picture())
    show_handout(gm, handout, [player.voice])
    request = Request([player.voice], WILL | {"option.dc": 12}, is_hidden=True)
    return {
        "system": "nsd20",
        "zero": 0,
        "npc_index": 3,
        "call": call_for_roll(gm, scene, request).pk,
        "challenge": table.other_player.roll_from_sheet(
            "bonus:will", opponent=player.voice
        ).pk,
        "hint": player.roll_from_sheet("hint").pk,
        "combatant": combatant.pk,
        "step": combatant.step,
        "hidden_combatant": fight.combatants.get(character=npc.pk).pk,
        "handout": handout.pk,
        "note": note.pk,
    }


@cache
def _build_portrait():
    return draw_portrait("Mapa", 0).read()


def build_picture():
    return create_named_file(_build_portrait(), "pictures")


def create_route_objects(table):
    """One of everything that a URL can name. It makes the table an NSd20 one."""
    play_under(table, "nsd20")
    gm, player = table.gm.viewer, table.player
    portrait = draw_portrait("Ruan", 0)
    update_character(gm, player.campaign_character, name="Ruan", portrait=portrait)
    npc = create_character(
        gm, is_npc=True, name="Erakel", portrait=draw_portrait("E", 0)
    )
    deleted = player.create_post("Borrado")
    delete_post(player.viewer, deleted.post)
    play = create_fight_objects(table, npc)
    update_archive_settings(gm, left_out=[], cover=build_picture())
    job = enqueue(JobKind.EXPORT, table.gm.user.pk, campaign=gm.campaign, state="done")
    job.file.write_bytes(b"PK")
    unclaimed = create_character(player.viewer, name="Nadie")
    CampaignCharacter.objects.filter(pk=unclaimed.pk).update(player=None)
    shown, secret = (
        add_picture(SceneContext(gm, table.scene), build_picture()) for _ in range(2)
    )
    table.gm.create_post(f"{shown} [secreto=Ruan]{secret}[/secreto]")
    reset_user, reset_token = build_password_reset_link(table.stranger.user).split("/")[
        -3:-1
    ]
    return SimpleNamespace(
        **play,
        campaign=table.campaign.pk,
        campaign_path=f"campaigns/{table.campaign.pk}/",
        token=table.invitation.token,
        invitation=table.invitation.pk,
        signup_token=SignupInvitation.objects.create().token,
        reset_user=reset_user,
        reset_token=reset_token,
        member=table.other_player.member.pk,
        co_gm_member=table.co_gm.member.pk,
        character=player.voice,
        idle_character=create_character(player.viewer, name="Ocioso").pk,
        picture=PICTURE.search(shown)[1],
        secret_picture=PICTURE.search(secret)[1],
        notice=player.member.notices.first().pk,
        unsubscription=get_unsubscribe_signer().sign(player.member.pk),
        kind="whispers",
        job=job.pk,
        unclaimed=unclaimed.pk,
        hidden_npc=npc.pk,
        scene=table.scene.pk,
        empty_scene=create_scene(gm, title="Vacía").pk,
        private_scene=table.create_private_scene(player).pk,
        talk=table.talk.pk,
        application=table.application.pk,
        post=player.create_post("Público").pk,
        whisper=player.create_post("Privado", to=GM_ONLY).pk,
        deleted_post=deleted.pk,
        roll=player.roll_notation(reason="Saltar").pk,
        private_roll=player.roll_notation(to=GM_ONLY).pk,
        blind_roll=player.roll_notation(to=BLIND).pk,
        # Last, so that the player still owes it an answer.
        question=table.gm.create_post("¿Qué hacéis?").pk,
    )


def list_route_names(patterns=None):
    """Every route of ours. tests/site/test_admin.py covers the admin's."""
    for pattern in patterns or get_resolver().url_patterns:
        if str(pattern.pattern).startswith("admin/"):
            continue
        if isinstance(pattern, URLResolver):
            yield from list_route_names(pattern.url_patterns)
        else:
            yield pattern.name
