import io
import random

import pytest

from qrelay.errors import InputError
from qrelay.formats.io.delimited import read_csv
from qrelay.formats.io.files import open_file
from qrelay.formats.tables.cells import cut_at_delimiter

CELLS = ["a", "1.5", "", " ", " b ", "c d", '"e"', ' " f "', '""', "#g"]
ODD_CELLS = ['"h,;i"', '"', '"j""k"', '"l" ', 'm"', '"n\no"', "\tp", "\u2003q"]


def rows_of(batches):
    for cells in batches:
        texts = (cells.data[a:b].decode() for a, b in zip(cells.starts, cells.ends, strict=True))
        for line, width in zip(cells.lines, cells.widths, strict=True):
            yield line, [next(texts) for _ in range(width)]


def outcome(rows):
    try:
        return list(rows)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_cutting_in_bulk_agrees_with_the_csv_module(tmp_path, delimiter):
    rng = random.Random(0)
    (tmp_path / "table").write_text("only its name is used")
    with open_file(tmp_path / "table") as source:
        for _ in range(500):
            cells = CELLS * 5 + rng.choices(ODD_CELLS)
            lines = [
                delimiter.join(rng.choices(cells, k=rng.randint(0, 4))) + rng.choice(["\n", "\r\n"])
                for _ in range(6)
            ]
            blocks = ["".join(lines[:3]).encode(), "".join(lines[3:]).encode()]
            plain = ("\n" if line[0] == "#" else line for line in io.StringIO("".join(lines)))

            cut = rows_of(cut_at_delimiter(source, iter(blocks), delimiter, 3, "#"))

            assert outcome(cut) == outcome(read_csv(source, plain, delimiter, 3))
