"""A story as well-formed pages, with the pictures that they show."""
import re
from bisect import bisect
from dataclasses import dataclass, field
from html import unescape
from itertools import accumulate, count
from typing import Any, Iterator, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.files import FieldFile
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from characters.picture_worker import make_jpeg
from characters.pictures import is_stored, run_worker
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items, select_visible_pictures
from games.core.progress import Progress
from games.markup.inline import PICTURE
from games.markup.portable import make_links_absolute, strip_invalid_xml
from games.models.scenes import Scene
from games.models.timeline import Item
from games.selectors.archive.contents import select_archive_characters, select_chapters
from games.selectors.timeline.rows import load_rows

# Readers are slow to open a longer file.
ITEMS_PER_PAGE = 150
PAGE_LENGTH = 150_000

_SHOWN = re.compile(f'<img src="{PICTURE.pattern}"( alt="[^"]*")[^>]*>')
_LINK = re.compile(r'<a ([^>]*?)href="([^"]*)"')
_VALID_ADDRESS = re.compile(
    r"(https?://[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d+)?(?=[/?#]|$)|mailto:(?=\w))"
    r"([\w.~:/?@!$&'()*+,;=-]|%[0-9a-f]{2})*(#[\w.~:/?@!$&'()*+,;=-]*)?",
    re.IGNORECASE | re.ASCII,
)


class BookPage(NamedTuple):
    name: str
    title: str
    body: str
    # False where a long scene goes on from the page before.
    is_in_contents: bool = True


def _validate_link(match: re.Match) -> str:
    """A mistyped address would make the whole EPUB invalid."""
    is_valid = _VALID_ADDRESS.fullmatch(unescape(match[2]))
    return f'<a href="{match[2]}"' if is_valid else "<a"


def convert_to_jpeg(file: FieldFile) -> bytes:
    """Many readers cannot show WebP."""
    with file.open() as stored:
        return run_worker(make_jpeg, stored)


@dataclass
class Book:
    viewer: Viewer
    scene_id: str
    with_rolls: bool
    # The position of the last item in it.
    until: int
    progress: Progress = field(default_factory=Progress)
    # Filled as the pages are drawn, by their names in the book.
    pictures: dict[str, FieldFile] = field(default_factory=dict)

    def items(self) -> QuerySet[Item]:
        scenes = select_chapters(self.viewer)
        items = select_visible_items(self.viewer).filter(
            scene__in=scenes.filter(pk=self.scene_id) if self.scene_id else scenes,
            position__lte=self.until,
        )
        posts = Q(post__deleted_by="")
        return items.filter(posts | Q(roll__isnull=False) if self.with_rolls else posts)

    def scenes(self) -> list[Scene]:
        told = self.items().filter(scene=OuterRef("pk"))
        return list(select_chapters(self.viewer).filter(Exists(told)))

    def cast(self) -> QuerySet:
        """A GM sees NPCs that the story has yet to meet."""
        speaking = self.items().filter(character=OuterRef("pk"))
        return select_archive_characters(self.viewer).filter(
            Q(is_npc=False) | Q(Exists(speaking))
        )

    def add_picture(self, name: str, file: FieldFile) -> str:
        if not is_stored(file):
            return ""
        self.pictures[f"{name}.jpg"] = file
        return f"{name}.jpg"

    def _replace_picture(self, match: re.Match) -> str:
        """A synopsis can name any picture at all, so the reader's sight decides."""
        picture = select_visible_pictures(self.viewer).filter(pk=match[1]).first()
        name = picture and self.add_picture(f"picture-{picture.pk}", picture.file)
        return f'<img src="{name}"{match[2]}/>' if name else ""

    def _render_template(self, template: str, **context: Any) -> str:
        context |= {"book": self, "campaign": self.viewer.campaign}
        html = _SHOWN.sub(
            self._replace_picture, render_to_string(f"books/{template}.html", context)
        )
        html = _LINK.sub(_validate_link, make_links_absolute(html))
        html = html.replace(' rel="nofollow ugc"', "")
        return strip_invalid_xml(re.sub("<(br|hr)>", r"<\1/>", html))

    def _iter_scene_pages(self, number: int, scene: Scene) -> Iterator[BookPage]:
        items, after = self.items().filter(scene=scene).order_by("position"), -1
        for part in count(1):
            rows = load_rows(
                self.viewer, items.filter(position__gt=after)[:ITEMS_PER_PAGE]
            )
            if not rows:
                return
            lengths = accumulate(len(row.html or "") for row in rows)
            rows = rows[: bisect(list(lengths), PAGE_LENGTH) + 1]
            body = self._render_template(
                "chapter", scene=scene, rows=rows, is_first=part == 1
            )
            yield BookPage(
                f"scene-{number}-{part}",
                strip_invalid_xml(scene.title),
                body,
                part == 1,
            )
            after = rows[-1].position
            self.progress.add(len(rows))

    def pages(self) -> Iterator[BookPage]:
        """All but the contents, which each format draws after the rest."""
        self.progress.total = self.items().count()
        yield BookPage(
            "cover", self.title, self._render_template("cover"), is_in_contents=False
        )
        yield BookPage("cast", _("Characters"), self._render_template("cast"))
        for number, scene in enumerate(self.scenes(), start=1):
            yield from self._iter_scene_pages(number, scene)

    @property
    def title(self) -> str:
        return strip_invalid_xml(self.viewer.campaign.title)


def read_stylesheet() -> str:
    return render_to_string("books/book.css")
