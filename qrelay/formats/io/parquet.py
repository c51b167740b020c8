"""Convert a Parquet file to CSV, or to JSON Lines if its columns are nested."""

import base64
import io
import json
from collections.abc import Iterator
from typing import IO, Any

from qrelay.errors import InputError
from qrelay.formats.io import limits

_BATCH_ROWS = 8192
_BATCH_BYTES = 8 * limits.MB
_INDEX_PREFIX = "__index_level_"


def convert_parquet(stream: IO[bytes], max_bytes: int) -> Iterator[bytes]:
    """Yield the table as text. `max_bytes` limits the size that it may unpack to."""
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            "is a Parquet file. To read it, install the parquet extra: pip install '.[parquet]'"
        ) from None
    metadata = pyarrow.parquet.read_metadata(stream)
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    if sum(group.total_byte_size for group in groups) > max_bytes:
        raise InputError(f"unpacks to more than {max_bytes // limits.MB:,} MB, which is the limit.")
    schema = metadata.schema.to_arrow_schema()
    names = _choose_columns(schema)
    is_flat = not any(_is_nested(schema.field(name).type) for name in names)
    # Text stays in dictionaries, so that a value repeated in many rows is in memory once.
    table = pyarrow.parquet.ParquetFile(stream, read_dictionary=names if is_flat else None)
    row_bytes = max(
        (group.total_byte_size // max(1, group.num_rows) for group in groups), default=0
    )
    size = max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(1, row_bytes)))
    if is_flat:
        yield _write_csv(pyarrow.record_batch([[name] for name in names], names))
    for batch in table.iter_batches(size, columns=names, use_threads=False):
        yield from map(_write_csv if is_flat else _write_json_lines, _split_batch(batch))


def _choose_columns(schema: Any) -> list[str]:
    """List the columns, with pandas' index first if it is named, and left out if it is not."""
    stated = (schema.pandas_metadata or {}).get("index_columns", [])
    index = [name for name in stated if name in schema.names]
    return [n for n in dict.fromkeys([*index, *schema.names]) if not n.startswith(_INDEX_PREFIX)]


def _is_nested(type_: Any) -> bool:
    from pyarrow import types

    return types.is_nested(type_) or types.is_binary(type_) or types.is_large_binary(type_)


def _split_batch(batch: Any) -> Iterator[Any]:
    """Slice a batch so that each part stays small when its dictionaries are expanded."""
    from pyarrow import compute, types

    texts = [column.dictionary for column in batch.columns if types.is_dictionary(column.type)]
    lengths = (compute.binary_length(text) for text in texts if not types.is_primitive(text.type))
    row_bytes = sum(compute.max(column).as_py() or 0 for column in lengths)
    step = max(1, _BATCH_BYTES // max(1, row_bytes))
    return (batch.slice(start, step) for start in range(0, len(batch), step))


def _write_csv(batch: Any) -> bytes:
    from pyarrow import ArrowInvalid, csv, record_batch

    columns = record_batch(list(map(_format_column, batch.columns)), batch.schema.names)

    def write(quoting: str) -> bytes:
        text = io.BytesIO()
        csv.write_csv(columns, text, csv.WriteOptions(include_header=False, quoting_style=quoting))
        return text.getvalue()

    # CSV with no quotation marks is read several times as fast.
    try:
        return write("none")
    except ArrowInvalid:
        return write("needed")


def _format_column(column: Any) -> Any:
    """Turn whole floats into integers: pandas makes floats of the ids in a column with gaps."""
    from pyarrow import ArrowInvalid, types

    try:
        return column.cast("int64") if types.is_floating(column.type) else column
    except ArrowInvalid:
        return column


def _write_json_lines(batch: Any) -> bytes:
    from pyarrow import record_batch

    rows = record_batch(list(map(_format_column, batch.columns)), batch.schema.names).to_pylist()
    lines = (json.dumps(row, ensure_ascii=False, default=_format_value) for row in rows)
    return "".join(f"{line}\n" for line in lines).encode()


def _format_value(value: Any) -> str:
    """Write what JSON lacks: dates and decimals as text, and bytes as text or a data URL."""
    if not isinstance(value, bytes):
        return str(value)
    try:
        return value.decode()
    except UnicodeDecodeError:
        return f"data:application/octet-stream;base64,{base64.b64encode(value).decode()}"
