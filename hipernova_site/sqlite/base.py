"""SQLite for several writers at once."""
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

from hipernova_site.environment import make_private


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        make_private(Path(conn_params["database"]).parent)
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA journal_mode = WAL")
        # A post that was acknowledged survives a power cut.
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        # A deferred transaction that reads and then writes fails at once if another
        # wrote in between. An immediate one waits for its turn.
        self.cursor().execute("BEGIN IMMEDIATE")

    def get_planned_sql(self, sql: str) -> str:
        """The driver keeps the plans of its latest statements by itself."""
        return sql
