"""Accounts for the demo campaign, with random passwords that are shown once."""
import secrets
from dataclasses import dataclass
from itertools import count

from django.db import transaction
from django.utils import translation

from games.demo import cargo
from games.demo.story import PARTS, Story, play
from games.models.campaigns import Campaign
from hipernova_site.accounts.models import User


@dataclass(frozen=True)
class Account:
    username: str
    password: str
    part: str


@dataclass(frozen=True)
class Demo:
    accounts: list[Account]
    story: Story
    campaigns: list[Campaign]


def _find_free_name(name: str) -> str:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(
        name for name in names if not User.objects.filter_by_name(name).exists()
    )


@transaction.atomic
@translation.override("es")
def add_demo() -> Demo:
    accounts = {
        name: Account(_find_free_name(f"demo-{name}"), secrets.token_urlsafe(9), part)
        for name, part in PARTS.items()
    }
    users = {
        name: User.objects.create_user(account.username, password=account.password)
        for name, account in accounts.items()
    }
    second, story = cargo.play(users), play(users)
    return Demo(list(accounts.values()), story, [second.campaign, story.gm.campaign])
