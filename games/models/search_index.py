"""The database's own full-text index on `Part.words`.

As with the log's guards, its triggers are installed after migrations: SQLite drops a
table's triggers when a migration remakes it.
"""
from typing import Any, Sequence

from django.db import connection, connections, transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

_ADD = "INSERT INTO games_search (rowid, words) VALUES (NEW.id, NEW.words);"
_REMOVE = """INSERT INTO games_search (games_search, rowid, words)
    VALUES ('delete', OLD.id, OLD.words);"""
_INSTALL = {
    "sqlite": [
        """CREATE VIRTUAL TABLE IF NOT EXISTS games_search USING fts5(
            words, content=games_part, content_rowid=id, tokenize=ascii, columnsize=0
        )""",
        f"""CREATE TRIGGER IF NOT EXISTS part_insert AFTER INSERT ON games_part
            BEGIN {_ADD} END""",
        f"""CREATE TRIGGER IF NOT EXISTS part_delete AFTER DELETE ON games_part
            BEGIN {_REMOVE} END""",
        f"""CREATE TRIGGER IF NOT EXISTS part_update AFTER UPDATE OF words ON games_part
            BEGIN {_REMOVE} {_ADD} END""",
    ],
    "postgresql": [
        # Stored, or a phrase would parse again the text of every post that it weighs.
        """ALTER TABLE games_part ADD lexemes tsvector
            GENERATED ALWAYS AS (to_tsvector('simple', words)) STORED""",
        "CREATE INDEX games_search ON games_part USING gin (lexemes)",
    ],
}


def install(*, using: str, **signal: Any) -> None:
    database = connections[using]
    tables = database.introspection.table_names()
    if "games_part" not in tables:
        return
    with transaction.atomic(using), database.cursor() as cursor:
        if "games_search" in database.introspection.get_constraints(
            cursor, "games_part"
        ):
            return
        for statement in _INSTALL[database.vendor]:
            cursor.execute(statement)
        if database.vendor == "sqlite" and "games_search" not in tables:
            cursor.execute("INSERT INTO games_search (games_search) VALUES ('rebuild')")


def select_newest_matches(
    parts: QuerySet, phrases: Sequence[Sequence[str]]
) -> QuerySet:
    """The words hold nothing but letters and digits."""
    texts = [" ".join(words) for words in phrases]
    if connection.vendor == "sqlite":
        # A subquery would list every match on the site. Joined, the index is read from
        # its end until the page is full; the plus keeps it the outer loop.
        return parts.extra(
            tables=["games_search"],
            where=["games_search MATCH %s", "games_part.id = +games_search.rowid"],
            params=[" ".join(f'"{text}"' for text in texts)],
            order_by=["-games_search.rowid"],
        )
    query = " && ".join(["phraseto_tsquery('simple', %s)"] * len(texts))
    sql = f"games_part.lexemes @@ ({query})"
    return parts.filter(RawSQL(sql, texts, BooleanField())).order_by("-pk")
