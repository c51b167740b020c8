import numpy as np
import pytest

from qrelay.baselines.signatures import BitSlices, SignatureFile


@pytest.mark.parametrize(
    ("query", "records"), [(0b00001110, [3, 6]), (0b01000010, []), (0b11000000, [1, 5])]
)
def test_slices_match_the_records_that_have_every_bit_of_the_query(query, records):
    signatures = [0b11000101, 0b10101001, 0b00001111, 0b01011100, 0b11110000, 0b00011110]

    assert (BitSlices(np.array(signatures, np.uint64)).find_matches(query) + 1).tolist() == records


def test_false_drops_happen_and_are_resolved():
    rng = np.random.default_rng(0)
    records = [tuple(map(str, rng.integers(60, size=rng.geometric(0.3) - 1))) for _ in range(2001)]
    signatures = SignatureFile(records)
    false_drops = 0

    for query in records[:100]:
        scanned = [position for position, record in enumerate(records) if {*query} <= {*record}]
        assert signatures.find(query) == scanned
        false_drops += len(signatures.find_candidates(query)) - len(scanned)

    assert false_drops > 0


@pytest.mark.parametrize("records", [[], [()], [("wing",)]])
def test_a_word_that_no_record_contains_finds_nothing(records):
    assert SignatureFile(records).find(["zeppelin"]) == []
