"""Reads what every later version must show for a release's data."""
import json
import re
from html import unescape
from io import BytesIO
from pathlib import Path

from babel.messages.pofile import read_po

from hipernova_site.extraction import extract

ROOT = Path(__file__).parents[2]
LANGUAGES = ("es", "en")
_MESSAGE_MARKERS = ("Message", "translatable")
_CARD = re.compile(r'<article [^>]*class="rolled.*?</article>', re.S)
# These hold the controls, which differ from version to version.
_CONTROLS = re.compile(r"<(header|form|a|button)\b.*?</\1>", re.S)
LIST_ROUTES = """
import json
from django.urls import get_resolver
def walk(patterns, prefix):
    for each in patterns:
        path = prefix + str(each.pattern)
        children = getattr(each, "url_patterns", None)
        yield from [path] if children is None else walk(children, path)
paths = walk(get_resolver().url_patterns, "/")
print(json.dumps(sorted({path for path in paths if not path.startswith("/admin/")})))
"""


def list_routes(site):
    return json.loads(site.run_python(f"exec({LIST_ROUTES!r}, {{}})"))


def _extract_text(html):
    return " ".join(unescape(re.sub("<[^>]+>", " ", _CONTROLS.sub("", html))).split())


def read_cards(gm):
    """Return the text of each roll card in `gm`'s scenes, by language and item id."""
    campaigns = set(re.findall(r'href="(/campaigns/\w{16}/)"', gm.get("/")))
    pages = "".join(map(gm.get, campaigns))
    scenes = sorted(set(re.findall(r'href="(/scenes/\w{16}/)', pages)))
    texts = {}
    for language in LANGUAGES:
        gm.submit("/accounts/", language=language, time_zone="UTC")
        cards = _CARD.findall("".join(gm.get(f"{path}?from=0") for path in scenes))
        texts[language] = {
            re.search(r'id="i-(\w+)"', card)[1]: _extract_text(card)
            for card in cards
            # A pending request changes when its deadline passes.
            if 'class="asked' not in card
        }
    return texts


def read_messages():
    """Return the Spanish text of each message template that a log entry can hold."""
    with (ROOT / "hipernova_site/locale/es/LC_MESSAGES/django.po").open() as file:
        catalog = read_po(file)
    return {
        template: catalog[template].string
        for package in ("rules", "characters", "games")
        for path in (ROOT / package).rglob("*.py")
        for _line, _name, template, _comments in extract(
            BytesIO(path.read_bytes()), _MESSAGE_MARKERS, (), {}
        )
    }


def read_goldens(site, gm):
    return {
        "routes": list_routes(site),
        "cards": read_cards(gm),
        "messages": read_messages(),
    }
