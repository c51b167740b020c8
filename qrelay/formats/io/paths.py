"""Address the values of a nested record by dotted paths, such as `product.images.0.url`."""

from typing import Any

from qrelay.formats.io.mapping import match_field

# Deeper values go under their ancestor's path, so that paths take no more memory than the record.
_MAX_PATH_LENGTH = 200


def flatten(record: dict[str, Any]) -> dict[str, str]:
    """Give the text of every value by its path. The items of a list share a path, one to a line."""
    if all(type(value) is str for value in record.values()):
        return record
    found: dict[str, list[str]] = {}
    pending = list(reversed(record.items()))
    while pending:
        path, value = pending.pop()
        if isinstance(value, dict):
            pending += [(_extend(path, key), item) for key, item in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(path, item) for item in reversed(value)] or [(path, None)]
        else:
            found.setdefault(path, []).append(_format_scalar(value))
    return {path: "\n".join(filter(None, texts)) for path, texts in found.items()}


def select(record: Any, path: str) -> list[Any]:
    """List the values at a path. A number picks a list's item, from 0, and a name visits all."""
    if isinstance(record, dict) and path in record:
        return _spread([record[path]])
    values = [record]
    for step in path.split("."):
        values = [child for value in values for child in _get_children(value, step)]
    return _spread(values)


def join_text(values: list[Any]) -> str:
    """Join all the text in some values, however it is nested."""
    return "\n".join(text for value in values for text in flatten({"": value}).values() if text)


def _extend(path: str, key: str) -> str:
    # The blank key holds an XML element's own text, beside its attributes.
    return f"{path}.{key}" if key and len(path) < _MAX_PATH_LENGTH else path


def _get_children(value: Any, step: str) -> list[Any]:
    if step.isdecimal() and len(step) < 9 and not (isinstance(value, dict) and step in value):
        return _spread([value])[int(step) : int(step) + 1]
    objects = (item for item in _spread([value]) if isinstance(item, dict))
    return [item[key] for item in objects if (key := match_field(step, item))]


def _spread(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _format_scalar(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    # pandas writes NaN, which differs from itself, for a missing value.
    return "" if value is None or value != value else str(value)
