"""A typed colour becomes one of a few, which read well in both themes."""
import colorsys
from contextlib import suppress

from PIL import ImageColor

from rules.text import normalize_name

_SPANISH = dict(
    rojo="red",
    naranja="orange",
    amarillo="yellow",
    dorado="gold",
    verde="green",
    cian="cyan",
    celeste="skyblue",
    azul="blue",
    morado="purple",
    violeta="violet",
    rosa="pink",
    marron="saddlebrown",
    gris="gray",
)
# The hue at which each ends.
_WHEEL = {
    15: "red",
    42: "orange",
    70: "yellow",
    160: "green",
    200: "cyan",
    255: "blue",
    305: "purple",
    352: "pink",
    361: "red",
}


def get_colour_class(typed: str) -> str:
    name = normalize_name(typed)
    for candidate in (_SPANISH.get(name, name), f"#{name}"):
        with suppress(ValueError):
            rgb = ImageColor.getrgb(candidate)[:3]
            hue, saturation, _value = colorsys.rgb_to_hsv(*rgb)
            if saturation < 0.15:
                return "ink-grey"
            return "ink-" + next(_WHEEL[end] for end in _WHEEL if hue * 360 < end)
    return "ink"
