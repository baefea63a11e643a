"""Queries that are compiled once, and run afresh each time.

On the busiest pages, Django takes far longer to turn a queryset into SQL than the
database takes to answer it. No row is kept, so nothing goes stale.
"""
from copy import copy
from functools import lru_cache, wraps
from typing import Any, Callable

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

_SHAPES = 256

# A keyword's name, with the type of its value, or of each of its values.
_Kinds = tuple[tuple[str, type | tuple[type, ...]], ...]


class _Placeholders(dict[Any, int]):
    """Values that no query has for another reason, each with its turn."""

    def create_placeholder(self, kind: type | tuple[type, ...]) -> Any:
        if isinstance(kind, tuple):
            return [self.create_placeholder(each) for each in kind]
        turn = len(self)
        value = 2**62 + turn if kind is int else f"\0{turn}"
        self[value] = turn
        return value


class _Compiled:
    def __init__(self, queryset: QuerySet, stand_ins: _Placeholders) -> None:
        self._queryset: Any = queryset
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._compiler = compiler
        self._sql, self._params = compiler.as_sql()
        columns = [column for column, *_ in compiler.select[: compiler.col_count]]
        converters = compiler.get_converters(columns)
        compiler.get_converters = lambda _columns: converters
        self._slots = [
            (place, stand_ins[param])
            for place, param in enumerate(self._params)
            if isinstance(param, (int, str)) and param in stand_ins
        ]
        if len({turn for _place, turn in self._slots}) < len(stand_ins):
            raise TypeError("Each keyword must reach the SQL unchanged")

    def run(self, values: list[Any]) -> list[Any]:
        params = list(self._params)
        for place, turn in self._slots:
            params[place] = values[turn]
        compiler: Any = copy(self._compiler)
        connection: Any = connections[DEFAULT_DB_ALIAS]
        compiler.connection = connection
        # Whether a plan can stop early depends on the values, so a slice keeps none.
        is_sliced = compiler.query.is_sliced
        sql = self._sql if is_sliced else connection.get_planned_sql(self._sql)
        compiler.as_sql = lambda: (sql, params)
        # Copying a queryset in the usual way would run it.
        queryset = object.__new__(type(self._queryset))
        vars(queryset).update(vars(self._queryset), _query=copy(self._queryset.query))
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset._iterable_class(queryset))


def compile_query(build: Callable[..., QuerySet]) -> Callable[..., list[Any]]:
    """Make a function that builds a queryset return its rows.

    Positional arguments shape the query, which is compiled once for each set of them.
    Keyword arguments are numbers or strings, or lists of them, that it only compares
    with a column.
    """

    @lru_cache(maxsize=_SHAPES)
    def get_compiled(shape: tuple, kinds: _Kinds) -> _Compiled | None:
        stand_ins = _Placeholders()
        queryset = build(
            *shape, **{name: stand_ins.create_placeholder(kind) for name, kind in kinds}
        )
        try:
            return _Compiled(queryset, stand_ins)
        except EmptyResultSet:
            return None

    @wraps(build)
    def fetch_rows(*shape: Any, **values: Any) -> list[Any]:
        kinds, flat = [], []
        for name, value in values.items():
            is_list = isinstance(value, list)
            kinds.append((name, tuple(map(type, value)) if is_list else type(value)))
            flat += value if is_list else [value]
        query = get_compiled(shape, tuple(kinds))
        return query.run(flat) if query else []

    return fetch_rows
