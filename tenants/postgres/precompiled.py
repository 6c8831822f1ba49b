"""Querysets that are turned into SQL once, for the few that run for every message or reply.

Django takes several times longer to build and compile a query than PostgreSQL takes to run it.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import get_related_populators

Row = TypeVar("Row", bound=Model)


class Precompiled(Generic[Row]):
    """Decorates a function that returns a queryset. Calling it then returns the list of rows.

    The function runs only once, with placeholders for arguments. So it may put them in filters,
    but not look at them. `only` and `select_related` work; `values` and annotations do not.
    """

    def __init__(self, build: Callable[..., QuerySet[Row]]) -> None:
        self._build = build

    def __call__(self, *arguments: object) -> list[Row]:
        return self._statement.run(arguments)

    def first(self, *arguments: object) -> Row | None:
        return next(iter(self(*arguments)), None)

    @cached_property
    def _statement(self) -> "_Statement[Row]":
        placeholders = map(_Placeholder, range(self._build.__code__.co_argcount))
        return _Statement(self._build(*placeholders))


class _Placeholder(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Statement(Generic[Row]):
    def __init__(self, queryset: QuerySet[Row]) -> None:
        self.model = queryset.model
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        layout, selected = self.compiler.klass_info, self.compiler.select
        columns = [column for column, _sql, _alias in selected]
        self.names = [columns[place].target.attname for place in layout["select_fields"]]
        self.converters = self.compiler.get_converters(columns)
        self.related = get_related_populators(layout, selected, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def run(self, arguments: tuple[Any, ...]) -> list[Row]:
        parameters = [
            arguments[each.position] if isinstance(each, _Placeholder) else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = cursor.fetchall()
        return [
            self._instance(row) for row in self.compiler.apply_converters(rows, self.converters)
        ]

    def _instance(self, row: list[Any]) -> Row:
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[: len(self.names)])
        for relation in self.related:
            relation.populate(row, instance)
        return instance
