"""All that the site holds of one account, as JSON."""
import json
from typing import Any, Iterable, Iterator

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, QuerySet
from django.urls import reverse

from games.access.viewer import get_viewer, get_viewers_for_user
from games.access.visibility import select_authored_entries
from games.models.campaigns import Campaign
from games.models.drafts import Draft
from games.models.pictures import Picture
from games.models.posts import Post, Revision
from games.models.roster import FormerCharacter
from games.models.sheets import Note
from games.selectors.sheets.loading import load_sheet
from games.transfer.batches import iter_batches
from hipernova_site.accounts.models import User

_ACCOUNT = ("username", "email", "language", "time_zone", "date_joined", "last_login")
_WORDS = ("text", "notes", "written_at")


def _read_in_batches(rows: QuerySet) -> Iterator[Any]:
    """Unlike `iterator()`, it keeps no cursor open while a slow client reads."""
    for keys in iter_batches(rows.values_list("pk", flat=True)):
        yield from rows.filter(pk__in=keys)


def _build_sections(user: User) -> dict[str, Iterable[Any]]:
    members = user.memberships.order_by("joined_at")
    viewers = get_viewers_for_user(
        user.pk, Campaign.objects.filter(memberships__in=members)
    )
    viewers.sort(key=lambda viewer: viewer.campaign.created_at)
    return {
        "campaigns": members.values(
            "role",
            "joined_at",
            "left_at",
            "mailing",
            "away_until",
            "away_note",
            title=F("campaign__title"),
        ),
        # What they typed themselves: a GM's edit of their post is the GM's.
        "posts": _read_in_batches(
            Post.objects.filter(writer__in=members)
            .order_by("written_at")
            .values(*_WORDS, id=F("item"), scene=F("item__scene__title"))
        ),
        "earlier_versions": _read_in_batches(
            Revision.objects.filter(writer__in=members)
            .order_by("written_at")
            .values(*_WORDS, "post")
        ),
        "drafts": (
            {"saved_at": draft.saved_at, **draft.typed.dict()}
            for draft in Draft.objects.filter(member__in=members).order_by("saved_at")
        ),
        "form_drafts": user.form_drafts.order_by("saved_at").values(
            "key", "values", "saved_at"
        ),
        "notes": Note.objects.filter(key__in=members.values("pk"))
        .order_by("pk")
        .values("text", name=F("character__name")),
        "characters": (
            {
                "name": campaign_character.character.name,
                "description": campaign_character.character.description,
                "sheet": load_sheet(viewer, campaign_character.pk).document,
            }
            for viewer in viewers
            for campaign_character in viewer.campaign.campaign_characters.filter(
                player=viewer.member_id
            ).order_by("character__name", "pk")
        ),
        "former_characters": (
            {
                "name": character.name,
                "description": character.description,
                "sheet": json.loads(character.sheet or "null"),
            }
            for character in FormerCharacter.objects.filter(
                member__in=members
            ).order_by("pk")
        ),
        "rolls": (
            json.loads(body)
            for member in members
            for body in _read_in_batches(
                select_authored_entries(get_viewer(member.campaign, user), member.pk)
                .order_by("seq")
                .values_list("body", flat=True)
            )
        ),
        "pictures": (
            settings.SITE_URL + reverse("picture", args=[picture.pk])
            for picture in Picture.objects.filter(uploader__in=members).order_by(
                "created_at"
            )
        ),
        "reports": user.reports.order_by("created_at").values("reason", "created_at"),
    }


def iter_own_data(user: User) -> Iterator[str]:
    encode = DjangoJSONEncoder(ensure_ascii=False).encode
    yield f'{{"account": {encode({name: getattr(user, name) for name in _ACCOUNT})}'
    for name, rows in _build_sections(user).items():
        yield f',\n"{name}": ['
        for index, row in enumerate(rows):
            yield f"{',' * bool(index)}\n{encode(row)}"
        yield "]"
    yield "}\n"
