"""Queries that are compiled once, for the requests that an assessor makes at every key press.

The ORM takes about ten times as long to build and compile a small query as the database takes to
run it.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import BigIntegerField, Expression, Field, QuerySet, Value
from django.db.models.query import get_related_populators

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


class Placeholder(Expression):
    """A query's parameter, which stands for the value at an index of a later call."""

    def __init__(self, index: int) -> None:
        super().__init__(Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def get_group_by_cols(self) -> list[Any]:
        # It is a constant, which PostgreSQL would read as a column's number.
        return []


class CompiledQuery:
    """The SQL of a queryset of models or of `values_list` tuples."""

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        columns, models = self.compiler.select, self.compiler.klass_info
        self.converters = self.compiler.get_converters([column for column, *_ in columns])
        self.model: Any = queryset.model if queryset.query.default_cols else None
        if self.model:
            self.names = [columns[index][0].target.attname for index in models["select_fields"]]
            self.joined = get_related_populators(models, columns, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def run(self, values: Sequence[Any]) -> list[Any]:
        parameters = [
            adapt(values[each.index]) if isinstance(each, Placeholder) else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        return [self.build_instance(row) if self.model else tuple(row) for row in rows]

    def build_instance(self, row: Sequence[Any]) -> Any:
        """Build a model instance from a row, with those that `select_related` joined to it."""
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[: len(self.names)])
        for related in self.joined:
            related.populate(row, instance)
        return instance


def adapt(value: Any) -> Any:
    """Convert a value, such as a UUID or a time, to the form in which the database stores it."""
    if isinstance(value, int):
        # As in the ORM, an integer that no column can hold matches nothing.
        return value if abs(value) <= BigIntegerField.MAX_BIGINT else None
    return Value(value).output_field.get_db_prep_value(value, connection)


def compiled_query(
    build: Callable[Arguments, QuerySet[Any, Row]],
) -> Callable[Arguments, list[Row]]:
    """Make a function that builds a queryset into one that returns its rows.

    `build` is called with placeholders, once for each number of arguments. So it must only pass
    them to lookups, and must read nothing that changes, such as the clock.
    """

    @lru_cache
    def compile_query(count: int) -> CompiledQuery:
        return CompiledQuery(build(*map(Placeholder, range(count))))  # type: ignore[call-arg,arg-type]

    @wraps(build)
    def run(*values: Any) -> list[Row]:
        return compile_query(len(values)).run(values)

    return run  # type: ignore[return-value]
