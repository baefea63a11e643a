"""EPUB and offline HTML: the same pages in a zip, written one at a time."""
from datetime import datetime, timezone
from pathlib import Path
from textwrap import wrap
from typing import Any
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.template.loader import render_to_string

from games.transfer.books.book import Book, BookPage, convert_to_jpeg, read_stylesheet


def _render_template(template: str, book: Book, **context: Any) -> str:
    context |= {"book": book, "campaign": book.viewer.campaign}
    return render_to_string(f"books/{template}", context)


def _add_pictures(archive: ZipFile, book: Book, directory: str) -> None:
    archive.writestr(f"{directory}book.css", read_stylesheet())
    for name, file in book.pictures.items():
        archive.writestr(directory + name, convert_to_jpeg(file), ZIP_STORED)


def write_epub(book: Book, path: Path) -> str:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", ZIP_STORED)
        archive.writestr(
            "META-INF/container.xml", _render_template("container.xml", book)
        )
        pages = []
        for page in book.pages():
            archive.writestr(
                f"book/{page.name}.xhtml",
                _render_template("page.xhtml", book, page=page),
            )
            pages.append(page._replace(body=""))
        contents = _render_template(
            "contents.html", book, pages=pages, link="{}.xhtml", is_epub=True
        )
        page = BookPage("contents", book.title, contents)
        archive.writestr(
            "book/contents.xhtml", _render_template("page.xhtml", book, page=page)
        )
        if "cover.jpg" not in book.pictures:
            lines = wrap(book.title, 16, max_lines=6, placeholder="…")
            archive.writestr(
                "book/cover.svg", _render_template("cover.svg", book, lines=lines)
            )
        name = f"{settings.SITE_URL}/{book.viewer.campaign.pk}/{book.scene_id}"
        package = _render_template(
            "package.opf",
            book,
            pages=pages,
            identifier=uuid5(NAMESPACE_URL, name).urn,
            modified=f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",
        )
        archive.writestr("book/package.opf", package)
        _add_pictures(archive, book, "book/")
    return "epub"


def write_html(book: Book, path: Path) -> str:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:

        def add(page: BookPage, following: BookPage | None) -> None:
            html = _render_template(
                "page.html", book, page=page, previous=pages[-1:], following=following
            )
            archive.writestr(f"{page.name}.html", html)
            pages.append(page._replace(body=""))

        pages: list[BookPage] = []
        drawn = book.pages()
        cover, page = next(drawn), next(drawn)
        for following in drawn:
            add(page, following)
            page = following
        add(page, None)
        contents = _render_template(
            "contents.html", book, pages=pages, link="{}.html", is_epub=False
        )
        index = BookPage("index", book.title, cover.body + contents)
        html = _render_template(
            "page.html", book, page=index, previous=[], following=pages[0]
        )
        archive.writestr("index.html", html)
        _add_pictures(archive, book, "")
    return "zip"
