"""From the names on a passage to the characters who read it."""
import re
from typing import Mapping, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.access.scene_context import SceneContext
from games.access.viewer import STORY_KEY, TABLE_KEY
from games.markup.post_source import PostSource
from games.markup.secret_blocks import MISTYPED
from rules.text import normalize_name

_GM_NAMES = {"gm", "dj", "master", "director", "directora", "narrador", "narrator"}
_SEPARATOR = re.compile(r"[,;]| y | and ")
_COMMA = re.compile(r"[,;]")
_OTHER_TAG = re.compile(r"(?<!\\)\[([^\W\d_]{2,12}) ?=([^\[\]\n]{1,200})\]")


class Readers(NamedTuple):
    character_ids: frozenset[str]
    label: str


def find_matching_names(name: str, names: Mapping[str, str]) -> list[str]:
    """The keys whose name it is or, with none, whose name has it as a word."""
    target = normalize_name(name)
    folded = {key: normalize_name(names[key]) for key in names}
    exact = [key for key in folded if folded[key] == target]
    return exact or [key for key in folded if f" {target} " in f" {folded[key]} "]


def _find_character(
    scene_context: SceneContext, name: str, keys: frozenset[str]
) -> str | None:
    """None for the GM, who reads everything."""
    found, params = find_matching_names(name, scene_context.present), {"name": name}
    if not found and normalize_name(name) in _GM_NAMES:
        return None
    if not found:
        params["names"] = ", ".join(scene_context.present.values()) or "—"
        message = _("Nobody here is called “%(name)s”. The characters are: %(names)s.")
    elif len(found) > 1:
        params["names"] = ", ".join(scene_context.present[key] for key in found)
        message = _("“%(name)s” could be any of: %(names)s.")
    elif keys.isdisjoint({STORY_KEY, TABLE_KEY, found[0]}):
        message = _("%(name)s is not among the post's recipients.")
    else:
        return found[0]
    raise ValidationError(message, params=params)


def _parse_readers(
    scene_context: SceneContext, typed: str, keys: frozenset[str]
) -> Readers:
    names = [typed]
    # A name may itself have a comma or an "and" in it.
    for separator in (_COMMA, _SEPARATOR):
        names = [
            name
            for text in names
            for name in (
                [text]
                if find_matching_names(text, scene_context.present)
                else separator.split(text)
            )
        ]
    plain = filter(None, (name.strip(" \"'“”«»@") for name in names))
    ids = frozenset(
        filter(None, (_find_character(scene_context, name, keys) for name in plain))
    )
    return Readers(ids, ", ".join(sorted(scene_context.present[key] for key in ids)))


def _check_no_other_tag(scene_context: SceneContext, post_source: PostSource) -> None:
    """`[susurro=Ruan]` is meant as a secret, even with no closing tag."""
    for text in (
        each.text for number, each in post_source.enumerate_segments() if not number
    ):
        for tag in _OTHER_TAG.finditer(text):
            if tag[1].lower() in ("quote", "spoiler", "ooc", "color", "url"):
                continue
            if find_matching_names(
                _SEPARATOR.split(tag[2])[0].strip("\"' "), scene_context.present
            ):
                raise ValidationError(MISTYPED, params={"tag": tag[0][:40]})


def resolve(
    scene_context: SceneContext,
    post_source: PostSource,
    keys: frozenset[str],
    known: Mapping[str, Readers] | None = None,
) -> dict[int, Readers]:
    """Each passage's readers, in a post for `keys`.

    `known` has those that the post had before an edit, by their names as typed: they
    hold though a character has been renamed, or has left.
    """
    _check_no_other_tag(scene_context, post_source)
    readers = dict(known or {})
    typed = {n: passage.names or "" for n, passage in post_source.passages.items()}
    for names in typed.values():
        if names not in readers:
            readers[names] = _parse_readers(scene_context, names, keys)
    return {number: readers[typed[number]] for number in typed}
