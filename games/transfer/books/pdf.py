import gc
from ctypes.util import find_library
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, Iterable, Iterator
from zipfile import ZipFile

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from games.transfer.books.book import Book, BookPage, convert_to_jpeg, read_stylesheet

# Typesetting is slow, and other books wait for it.
MAX_ITEMS = 10_000
# It holds a whole volume in memory, at some 400 bytes for each character of HTML.
VOLUME_LENGTH = 500_000
_BASE = "https://book.invalid/"
_FONTS = ("400-normal", "400-italic", "700-normal")


@cache
def is_available() -> bool:
    """Importing WeasyPrint would tell too, but would stay in the server's memory."""
    has_pango = all(map(find_library, ("pango-1.0", "pangoft2-1.0")))
    return has_pango and find_spec("weasyprint") is not None


def _split_volumes(pages: Iterable[BookPage]) -> Iterator[list[BookPage]]:
    volume, length = list[BookPage](), 0
    for page in pages:
        if length >= VOLUME_LENGTH:
            yield volume
            volume, length = [], 0
        volume.append(page)
        length += len(page.body)
    yield volume


def _render_pdf(
    book: Book, cover: BookPage, pages: list[BookPage], number: int = 0
) -> bytes:
    from weasyprint import HTML

    def fetch(url: str) -> dict[str, Any]:
        """The book's own pictures and fonts. Nothing else, from disk or network."""
        name = url.removeprefix(_BASE)
        if name in _FONTS:
            font = finders.find(f"vendor/literata-latin-{name}.woff2")
            return {"string": Path(str(font)).read_bytes()}
        return {
            "string": convert_to_jpeg(book.pictures[name]),
            "mime_type": "image/jpeg",
        }

    # The last volume's boxes point at each other, and so outlive it.
    gc.collect()
    context = {"book": book, "cover": cover, "pages": pages, "number": number}
    html = render_to_string("books/print.html", context | {"style": read_stylesheet()})
    # A list's `start` attribute is one of the hints.
    document = HTML(string=html, base_url=_BASE, url_fetcher=fetch)
    return document.write_pdf(presentational_hints=True)


def write_pdf(book: Book, path: Path) -> str:
    """A long book is a zip of volumes."""
    pages = book.pages()
    cover, volumes = next(pages), _split_volumes(pages)
    first, second = next(volumes), next(volumes, None)
    if second is None:
        path.write_bytes(_render_pdf(book, cover, first))
        return "pdf"
    with ZipFile(path, "w") as archive:
        for number, volume in enumerate(chain([first, second], volumes), start=1):
            archive.writestr(
                f"{number:02}.pdf", _render_pdf(book, cover, volume, number)
            )
    return "zip"
