"""Mangled input for the parsers and for every route: no crash, hang or 500.

A fixed number of seeded tries, or with FUZZ_SECONDS fresh ones for that long each.
"""
import random
import re
import signal
import traceback
from contextlib import contextmanager, suppress
from html import unescape
from itertools import cycle

import pytest
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from games.markup import inline_rolls
from games.markup.post_source import PostSource
from rules.dice.errors import NotationError
from rules.dice.parser import parse
from rules.dice.roller import roll
from tests.games.routes import ROUTES, build_picture, create_route_objects
from tests.stress.size import SEED, tries
from tests.table import get_text

HANG_SECONDS = 20

DICE = (
    "d 1d6 3d10 dF d% 1o3d8 kh dl1 k ! ro1 cs>=4 + - * / ( ) , >= < 0 1 7 999".split()
)
MARKUP = [
    *"* ** _ ~~ ` ``` > # [ ] ( ) < & \\ | - 1. [[ ]] [[1d6]] @ @Ruan ![ ](".split(),
    *"[secreto=Ruan] [secreto] [/secreto] [spoiler] [/spoiler] [color=red]".split(),
    *["[/color]", "https://a.example/", "[[1d6 #1.1]]", "\n", "\n\n", "\r", "    "],
]
ODD = [
    *[
        "",
        " ",
        "\0",
        "a\0b",
        "\n",
        "\u202e",
        "𝔘",
        "İß",
        "²",
        "٣",
        "%",
        "%s",
        "{0}",
        "'",
    ],
    *["0", "1", "-1", "1.5", "1e999", "NaN", "2147483648", "9" * 19, "9" * 5_000],
    *["on", "null", "[]", "{}", '{"a":', "[" * 2_000, "../..", "//[", '"a" OR *', ":"],
    *["0001-01-01", "9999-12-31T23:59:59-23:59", "99999999999 d", "x" * 300],
]
QUERY = (
    "before calculator character draft from member next page q quote scene start tag "
    "upto voice"
).split()


class Hang(BaseException):
    """Not an Exception, which Django would turn into a 500 and a library may catch."""


@contextmanager
def record_failures(faults, case):
    """Keeps one case for each place that fails, and goes on."""

    def raise_timeout(*_signal):
        raise Hang

    signal.signal(signal.SIGVTALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        yield
    except (Exception, Hang) as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = [f for f in frames if "site-packages" not in f.filename][-1]
        fault = f"{place.filename}:{place.lineno} {type(error).__name__}"
        faults.setdefault(fault, f"{str(error)[:100]} from {case!r:.400}")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def generate_fuzz_text(chance, words):
    """Mostly short, and now and then with a long run, which finds what is quadratic."""
    pieces = [
        chance.choice(ODD if chance.random() < 0.05 else words)
        for _ in range(chance.randint(1, 12))
    ]
    if chance.random() < 0.05:
        run = "".join(chance.choices(words, k=chance.randint(1, 3)))
        pieces[chance.randrange(len(pieces))] = run * chance.choice([30, 300, 3_000])
    return "".join(pieces)


def check(faults):
    assert not faults, "\n".join(f"{place}: {case}" for place, case in faults.items())


def test_dice_notation():
    chance, faults = random.Random(SEED), {}
    for _number in tries(5_000):
        text = generate_fuzz_text(chance, DICE)
        with record_failures(faults, text), suppress(NotationError):
            roll(parse(text), lambda sides: chance.choice([1, sides]))
    check(faults)


def test_markup():
    chance, faults = random.Random(SEED), {}
    for _number in tries(1_500):
        text = generate_fuzz_text(chance, [*MARKUP, "a", " ", *DICE[:3]])
        with record_failures(faults, text), suppress(ValidationError):
            post_source = PostSource(text).validate()
            post_source.html(dict.fromkeys(post_source.passages, "Ruan"))
            inline_rolls.parse_inline_rolls(post_source)
    check(faults)


def find_controls(page):
    """Each control's name, with the values that the page offers for it."""
    offered, name = {}, None
    for tag, rest in re.findall(
        r"<(input|select|textarea|button|option)([^>]*)>", page
    ):
        attributes = dict(re.findall(r'([\w-]+)="([^"]*)"', rest))
        name = name if tag == "option" else attributes.get("name")
        if name:
            offered.setdefault(name, []).append(unescape(attributes.get("value", "")))
    return offered


def mutate_form(chance, valid, offered, ids):
    """A form that is nearly right, so that it gets past the first check."""
    data = {name: chance.choice(values) for name, values in offered.items()}
    share = chance.choice([0, 0.5, 1])
    data = {name: data[name] for name in data if chance.random() < share} | valid
    names = [*offered, *valid] or QUERY
    for name in chance.choices(names, k=chance.randint(1, 3)):
        if name in ("picture", "portrait", "image", "map", "cover", "file"):
            content = bytearray(build_picture().read())
            content[chance.randrange(64)] = chance.randrange(256)
            content = content[: chance.choice([0, 40, len(content)])]
            data[name] = SimpleUploadedFile("a.webp", bytes(content))
        else:
            words = [
                generate_fuzz_text(chance, MARKUP),
                generate_fuzz_text(chance, DICE),
                chance.choice(ids),
            ]
            values = chance.choice([ODD, ODD, words, offered.get(name, ODD)])
            data[name] = chance.choices(values, k=chance.choice([1, 1, 1, 2]))
    return data


class Prober:
    """Sends to a route as one of those who may use it, and undoes what came of it."""

    def __init__(self, table):
        self.table, self.things, self.faults = table, create_route_objects(table), {}
        self._controls = {}
        table.publish()

    def list_roles(self, route):
        allowed = route.audiences(is_public=True)[1]
        return [r for r in ("gm", "player", "anonymous") if r in allowed] or ["gm"]

    def build_form(self, route, role):
        """What a good POST sends, and what the route's page offers."""
        person, url = getattr(self.table, role), route.url(self.things)
        if (url, role) not in self._controls:
            page = get_text(person.client.get(url, follow=True))
            self._controls[url, role] = find_controls(page.partition("<footer>")[0])
        valid = route.data(person) if callable(route.data) else route.data
        return valid or {}, self._controls[url, role]

    def send(self, route, role, method, data, **headers):
        client = getattr(self.table, role).client
        cookies = dict(client.cookies)
        short = {name: repr(value)[:40] for name, value in data.items() if value}
        with record_failures(self.faults, (route.name, role, method, short)):
            with transaction.atomic():
                url = route.url(self.things)
                response = getattr(client, method)(url, data, **headers)
                response.getvalue()
                transaction.set_rollback(True)
            assert response.status_code < 500
        client.cookies = type(client.cookies)(cookies)
        cache.clear()


@pytest.mark.parametrize(
    "value",
    ["a\0", "9" * 19, "9999-12-31T23:59:59-23:59", "9999-12-31", "0001-01-01"],
    ids=["nul", "overflow", "after the last day", "last day", "first day"],
)
def test_every_route_with_what_a_database_refuses(table, value):
    prober = Prober(table)
    for route in ROUTES:
        role = prober.list_roles(route)[0]
        valid, offered = prober.build_form(route, role)
        everywhere = dict.fromkeys([*offered, *QUERY], value)
        if route.gets:
            prober.send(route, role, "get", everywhere)
        if valid or offered:
            prober.send(route, role, "post", everywhere | valid)
        for name in valid.keys() - {"ok", "save"}:
            prober.send(route, role, "post", valid | {name: value})
    check(prober.faults)


def test_every_route_with_a_field_missing(table):
    prober = Prober(table)
    for route in ROUTES:
        role = prober.list_roles(route)[0]
        valid, _offered = prober.build_form(route, role)
        for kept in [(), *(valid.keys() - {name} for name in valid)]:
            form = {name: valid[name] for name in kept}
            for htmx in {}, {"HTTP_HX_REQUEST": "true"}:
                prober.send(route, role, "post", form, **htmx)
    check(prober.faults)


def test_every_route_with_mangled_forms(table):
    chance, prober = random.Random(SEED), Prober(table)
    ids = [*map(str, vars(prober.things).values())]
    for _number, route in zip(tries(2 * len(ROUTES)), cycle(ROUTES)):
        role = chance.choice(prober.list_roles(route))
        method, (valid, offered) = "post", prober.build_form(route, role)
        if route.gets is not False and chance.random() < (0.2 if valid else 0.6):
            method, valid = "get", {chance.choice(QUERY): chance.choice(ODD)}
        htmx = chance.choice([{}, {"HTTP_HX_REQUEST": "true"}])
        prober.send(
            route, role, method, mutate_form(chance, valid, offered, ids), **htmx
        )
    check(prober.faults)
