"""PostgreSQL that plans quickly, and whose restart fails no later request."""
from selectors import EVENT_READ, PollSelector

from django.db.backends.postgresql import base

# For each connection. They hold a few megabytes of the server's memory.
MAX_PLANS = 200
# Longer lists of values seldom repeat their length.
MAX_PLANNED_VALUES = 100
_PLANNER = (
    # A scene's query joins a dozen tables by their keys. Trying every order took sixty
    # times as long as running it, and no query here gains from compiling.
    "join_collapse_limit = 4",
    "from_collapse_limit = 4",
    "jit = off",
    # The default suits spinning disks, and has a search scan every campaign's items.
    "random_page_cost = 1.1",
)


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        super().init_connection_state()
        self._planned: dict[str, str] = {}
        with self.connection.cursor() as cursor:
            cursor.execute("".join(f"SET {setting};" for setting in _PLANNER))

    def get_planned_sql(self, sql: str) -> str:
        """SQL with the same parameters and rows, whose plan the server keeps."""
        count = sql.count("%s")
        if not 0 < count <= MAX_PLANNED_VALUES:
            return sql
        self.ensure_connection()
        if sql not in self._planned:
            self._prepare(sql, count)
        return self._planned[sql]

    def _prepare(self, sql: str, count: int) -> None:
        self.validate_no_broken_transaction()
        with self.wrap_database_errors, self.connection.cursor() as cursor:
            if len(self._planned) >= MAX_PLANS:
                cursor.execute("DEALLOCATE ALL")
                self._planned.clear()
            name = f"plan_{len(self._planned)}"
            numbered = sql % tuple(f"${place + 1}" for place in range(count))
            cursor.execute(f"PREPARE {name} AS {numbered}")
        self._planned[sql] = f"EXECUTE {name}({', '.join(['%s'] * count)})"

    def close_if_unusable_or_obsolete(self) -> None:
        # Django tests a kept connection only once a query has failed on it. An idle
        # one has nothing to read but the server's goodbye, and looking costs no query.
        if self.connection and not self.connection.closed:
            with PollSelector() as selector:
                selector.register(self.connection, EVENT_READ)
                self.errors_occurred |= bool(selector.select(0))
        super().close_if_unusable_or_obsolete()
