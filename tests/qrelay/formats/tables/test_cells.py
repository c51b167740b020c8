import random

import numpy as np
import pytest

from qrelay.formats import read_run
from qrelay.formats.tables.cells import ColumnBuilder, split_whitespace
from tests.support.files import write

CELLS = [b"a", b"1.5", b"#b", b"c#", b"12345678", b"123456789", b"x" * 300, "é".encode()]
SEPARATORS = [b" "] * 20 + [b"\t", b"  ", b" \t"]
ENDINGS = [b"\r\n", b" \n", b"\n\n", b"\n "]


def test_splitting_at_whitespace_agrees_with_bytes_split():
    rng = random.Random(0)
    for _ in range(300):
        lines = [
            rng.choice(SEPARATORS).join(rng.choices(CELLS, k=3)) + rng.choice([b"\n"] * 5 + ENDINGS)
            for _ in range(6)
        ]
        block = b"".join(lines)
        numbered = enumerate(map(bytes.split, block.split(b"\n")), 4)
        expected = [(line, *row) for line, row in numbered if row]

        batch = split_whitespace(block, 4)
        rows = list(zip(batch.lines, *map(batch.take_column, range(3)), strict=True))

        assert rows == expected


@pytest.mark.parametrize("delimiter", ",;|")
def test_csv_keeps_an_id_longer_than_the_csv_modules_default_limit(tmp_path, delimiter):
    long = "x" * 200_000
    rows = [*(("1", f"d{n}", f"{-n}.5") for n in range(1200)), ("1", long, "9.5")]

    run = read_run(write(tmp_path, "".join(delimiter.join(row) + "\n" for row in rows)))

    assert run.ranking("1").documents == [long, *(f"d{n}" for n in range(1200))]


def test_a_column_keeps_every_cell_as_it_grows_and_widens():
    batches = [[b"a"], [b"b"] * 100, [b"c" * 20, b""], [b"d"], [b"e" * 5000], [b"f"] * 9000]
    builder, expected = ColumnBuilder(), []

    for cells in batches:
        builder.extend(np.array(cells))
        expected += cells

        assert builder.column.tolist() == expected
    assert builder.column.dtype == object
