"""What must be regenerated when the code changes."""
import re

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping
from babel.messages.pofile import read_po
from django.conf import settings
from django.core.management import call_command

SOURCES = ["hipernova_site", "games", "characters", "rules", "templates"]
KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "translatable": None,
    "Message": None,
}


def extract_messages():
    with open(settings.BASE_DIR / "hipernova_site/babel.cfg") as mapping:
        methods, options = parse_mapping(mapping)
    for source in SOURCES:
        for found in extract_from_dir(
            settings.BASE_DIR / source, methods, options, KEYWORDS
        ):
            yield found[2]


def list_forms(message):
    return message if isinstance(message, tuple) else (message,)


def test_every_message_is_in_spanish_with_the_same_placeholders():
    with open(settings.LOCALE_PATHS[0] / "es/LC_MESSAGES/django.po", "rb") as file:
        spanish = {
            message.id: message.string for message in read_po(file) if message.id
        }
    assert set(extract_messages()) == spanish.keys(), "run `make messages`"
    placeholders = re.compile(r"%\(\w+\)\w|{\w+}").findall
    for english in spanish:
        for source, translated in zip(
            list_forms(english), list_forms(spanish[english])
        ):
            assert translated, source
            assert set(placeholders(source)) == set(placeholders(translated)), source


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
