"""What every template can call. Jinja draws a long page in a fraction of the time."""
import re
from datetime import date, datetime
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any
from zlib import crc32

from django.conf import settings
from django.contrib.messages import get_messages
from django.templatetags.static import static
from django.urls import reverse
from django.utils import formats, timezone, translation
from django.utils.http import urlencode
from django.utils.timesince import TIME_STRINGS, timesince
from django.utils.translation import trans_real
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from characters.rulebook import serialize_document
from games.markup.render import render
from games.web.template_globals import GLOBALS as GAME_GLOBALS
from hipernova_site.templating import TranslatingEnvironment
from rules.text import format_message, format_signed, normalize_name

_STAND_IN = 987654321


@cache
def _get_url_pattern(name: str, count: int) -> str:
    """Reversed once, with numbers that suit every converter standing for the ids."""
    address = reverse(name, args=[f"{_STAND_IN}{index}" for index in range(count)])
    return re.sub(rf"{_STAND_IN}(\d)", r"{\1}", address)


def build_url(name: str, *args: str | int) -> str:
    if all(str(arg).isalnum() for arg in args):
        return _get_url_pattern(name, len(args)).format(*args)
    return reverse(name, args=args)


@lru_cache(maxsize=5_000)
def _format_day(day: date, language: str) -> str:
    return formats.date_format(day, translation.gettext("j M Y"))


def format_timestamp(language: str, moment: datetime) -> Markup:
    local = moment.astimezone(timezone.get_current_timezone())
    return Markup(
        f'<time datetime="{local.isoformat(timespec="seconds")}" '
        f'title="{local.tzname()}">'
        f"{_format_day(local.date(), language)}, {local:%H:%M}</time>"
    )


def format_elapsed(moment: datetime) -> str:
    # Django 4.0.5's Spanish catalogue has "minutes" for the plural.
    words = {**TIME_STRINGS, "minute": "%(num)d min"}
    return timesince(moment, time_strings=words, depth=1)


def format_percent(chance: Fraction) -> str:
    """Never rounded to 0 or 100 unless it is."""
    number = round(float(chance) * 100, 1)
    if 0 < chance < 1 and number in (0, 100):
        return (
            f"< {format_percent(Fraction(1, 1000))}"
            if not number
            else f"> {format_percent(Fraction(999, 1000))}"
        )
    digits = formats.number_format(int(number) if number.is_integer() else number)
    return f"{digits}\u202f%"


def environment(language: str, **options: Any) -> Environment:
    options |= {
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    env: Any = TranslatingEnvironment(language, **options)
    gettext = trans_real.translation(language).gettext
    env.globals.update(
        GAME_GLOBALS,
        url=build_url,
        static=lru_cache(static),
        query=urlencode,
        now=timezone.now,
        get_language=lambda: language,
        get_messages=get_messages,
        languages=settings.LANGUAGES,
        site_url=settings.SITE_URL,
    )
    env.filters.update(
        when=partial(format_timestamp, language),
        ago=format_elapsed,
        day=lambda date: formats.date_format(date, translation.gettext("j M")),
        format_message=lambda words: format_message(words, gettext),
        signed=format_signed,
        fold=normalize_name,
        thousands=lambda number: formats.number_format(number, force_grouping=True),
        percent=format_percent,
        json_text=serialize_document,
        parse_timestamp=datetime.fromisoformat,
        markdown=lru_cache(maxsize=500)(lambda text: Markup(render(text))),
        checksum=lambda text: crc32(text.encode()),
    )
    return env
