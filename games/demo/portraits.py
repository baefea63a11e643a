"""Portraits for the demo's characters: a world and its moon, drawn from the name."""
from random import Random

from django.core.files import File
from PIL import Image, ImageDraw

from characters.picture_worker import make_portrait
from characters.pictures import create_named_file
from characters.portraits import DIRECTORY

_SIDE = 640


def draw_portrait(name: str, hue: int) -> File:
    random = Random(name)
    image = Image.new("RGB", (_SIDE, _SIDE), f"hsl({hue}, 45%, 12%)")
    canvas = ImageDraw.Draw(image)

    def draw_disc(x: float, y: float, radius: float, lightness: int) -> None:
        box = (x - radius, y - radius, x + radius, y + radius)
        canvas.ellipse(box, fill=f"hsl({hue}, 55%, {lightness}%)")

    for _star in range(45):
        draw_disc(
            random.uniform(0, _SIDE), random.uniform(0, _SIDE), random.uniform(2, 5), 85
        )
    x, y = random.uniform(280, 380), random.uniform(340, 420)
    for step in range(5):
        draw_disc(x - step * 20, y - step * 22, 215 - step * 32, 28 + step * 9)
    draw_disc(
        random.uniform(400, 500), random.uniform(110, 160), random.uniform(28, 48), 80
    )
    # Our own drawing needs no child process.
    return create_named_file(make_portrait(image), DIRECTORY)
