"""The random sample that is stored with a topic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """A topic's statAP sample, and MTC's picks beside it. Documents are positions in the pool.

    Inclusion probabilities follow from this and the judgments alone. The draws never change.
    MTC's picks are only appended to, and each new one comes with its own reserve.
    """

    # In draw order. Spare draws follow the first `size`, to replace those that cost no judgment.
    documents: tuple[int, ...]
    # Each one's probability of being selected by a single draw.
    draw_probabilities: tuple[float, ...]
    # How many judgments the sample gets.
    size: int
    # The sampling frame: how many runs and documents the pool had at the draw.
    frame_runs: int
    frame_documents: int
    # How many judgments MTC gets, and the documents that it has picked so far.
    mtc_size: int = 0
    mtc_picks: tuple[int, ...] = ()
    # MTC's latest pick and the runners-up for the rest of its share. The desk falls back on them
    # while no worker stores new picks.
    mtc_reserve: tuple[int, ...] = ()
