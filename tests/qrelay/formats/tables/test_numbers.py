import math
import random

import numpy as np

from qrelay.formats.tables.numbers import parse_numbers


def parsed(cells):
    return parse_numbers(np.array(cells, "S")).tolist()


def test_decimals_of_any_length_are_rounded_as_python_rounds_them():
    rng = random.Random(0)
    cells = [repr(rng.uniform(-1, 1) * 10 ** rng.randint(-6, 18)) for _ in range(50_000)]
    for _ in range(50_000):
        digits = str(rng.randrange(10 ** rng.randint(1, 20)))
        point = rng.randint(0, len(digits))
        cells.append(f"{digits[:point]}.{digits[point:]}")
    # Each of these lies halfway between two doubles.
    cells += [f"{2**52 + n}.5" for n in range(50)] + [str(2**53 + n) for n in range(50)]

    assert parsed(cells) == list(map(float, cells))


def test_what_is_not_a_number_is_nan():
    values = parsed(["", "-", ".", "1.2.3", "1-2", "--1", "x", "+1", "1e2"])

    assert list(map(math.isnan, values[:7])) == [True] * 7
    assert values[7:] == [1, 100]
