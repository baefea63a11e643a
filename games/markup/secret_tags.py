"""Refuses tags that their writer may mean as a secret, where they would be published.

These validators run on input only. Stored text is rendered without them.
"""
import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from markdown_it.common.html_blocks import block_names

from games.markup.secret_blocks import TAGS, find_secret_tag

_KNOWN_TAGS = TAGS | set("b i u s color url img quote spoiler ooc".split())
# Pasted HTML is shown as text, and nobody writes it to hide something.
_HTML_TAGS = frozenset(block_names).union(
    "a b br button code em font i img pre s script small span strong style sub sup svg "
    "textarea u".split()
)
_NAME = r"(?P<name>[^\W\d_][\w -]{0,40}?)"
# A closing tag is enough, since the opening one may be spelled in any other way.
_CLOSING_TAGS = [
    re.compile(rf"(?<!\\){opening} ?{_NAME} ?{closing}")
    for opening, closing in [
        (r"\[ ?[/\\]", r"\](?!\((?:https?:|mailto:|[/#]))"),
        (r"\[", r"/\]"),
        (r"\( ?/", r"\)"),
        (r"\{ ?/", r"\}"),
        (r"< ?/", r">"),
    ]
]
_BARE_CLOSING_TAG = re.compile(r"(?<!\\)\[ ?/ ?\]")


def _find_unknown_tag(text: str) -> str | None:
    for pattern in _CLOSING_TAGS:
        for match in pattern.finditer(text):
            is_html = match[0].startswith("<") and match["name"].lower() in _HTML_TAGS
            is_known = match[0][:2] == "[/" and match["name"].lower() in _KNOWN_TAGS
            if not (is_html or is_known):
                return match[0]
    bare = _BARE_CLOSING_TAG.search(text)
    return bare[0] if bare else None


def validate_known_tags(text: str) -> None:
    """For a post: raise ValidationError at a paired tag that is not ours."""
    if tag := _find_unknown_tag(text):
        raise ValidationError(
            _(
                "“%(tag)s” is not a known tag, so its text would be read by all. For a "
                "secret, write [secreto=Name]…[/secreto]. Otherwise remove the tag, or "
                "put \\ before it."
            ),
            params={"tag": tag},
        )


def validate_plain_text(text: str) -> None:
    """For a field that all its readers read whole: also refuse our own secret tags."""
    if tag := find_secret_tag(text) or _find_unknown_tag(text):
        raise ValidationError(
            _(
                "This field keeps no secrets: “%(tag)s” would hide nothing. Remove the "
                "tag. [secreto] works only in a post."
            ),
            params={"tag": tag},
        )
