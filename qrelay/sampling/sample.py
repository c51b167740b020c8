"""The random sample that is stored with a topic."""

from dataclasses import dataclass

from qrelay.data.pools import Pool


@dataclass(frozen=True)
class Sample:
    """A topic's statAP sample, and MTC's picks beside it. Documents are positions in the pool.

    Inclusion probabilities follow from this and the judgments alone. The draws and MTC's picks
    are only appended to, and each new pick comes with its own reserve.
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
    # How much of `size` top-ups have added, and then the size of each draw's bucket.
    extension: int = 0
    bucket_sizes: tuple[int, ...] = ()

    @property
    def bucket_size(self) -> int:
        """The size that the buckets were cut to, which is the topic's target at the draw."""
        return self.size - self.extension + self.mtc_size

    def cut_frame(self, pool: Pool) -> Pool:
        """Cut a pool back to the sampling frame."""
        runs, documents = self.frame_runs, self.frame_documents
        return Pool(pool.documents[:documents], pool.ranks[:runs, :documents], pool.depth)
