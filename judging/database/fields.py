"""A JSON column with a declared Python type."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from django.db import models
from pydantic import TypeAdapter

Value = TypeVar("Value")


class TypedJSONField(models.JSONField, Generic[Value]):
    """A JSON column that is read as `value_type`: plain containers, or dataclasses of them.

    Migrations and backups see a plain `JSONField`, so they do not depend on today's types.
    """

    def __init__(self, value_type: type[Value], **options: Any) -> None:
        super().__init__(**options)
        self.adapter = TypeAdapter(value_type)

    def deconstruct(self) -> Any:
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options

    def clone(self) -> Any:
        _, _, arguments, options = self.deconstruct()
        return models.JSONField(*arguments, **options)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Value | None:
        return None if value is None else self.adapter.validate_json(value)

    def get_prep_value(self, value: Any) -> Any:
        return self.adapter.dump_python(value, warnings=False)

    if TYPE_CHECKING:

        def __get__(self, instance: Any, owner: Any) -> Value: ...  # type: ignore[override]
