"""How much of a run's score rests on documents outside the pools."""

from collections.abc import Mapping

import numpy as np

from qrelay.data.runs import Run
from qrelay.estimators.new_runs import JudgedPools
from qrelay.measures import Measure
from qrelay.measures.inputs.matches import Floats
from qrelay.scoring.scorers import Measures

# From `python -m benchmarks.releases`.
UNPOOLED_LIMIT = 0.3


def measure_unpooled_shares(pools: JudgedPools, run: Run, measures: Measures) -> dict[str, float]:
    """Compute, for each measure, the weighted share of the run's ranks that are unpooled."""
    unpooled, retrieved = pools.count_unpooled(run)
    ranks = np.arange(1.0, len(retrieved) + 1)
    return {
        name: float(weights @ unpooled / (weights @ retrieved or 1))
        for name, measure in measures.items()
        if not measure.definition.describes_judgments
        for weights in [weigh_ranks(measure, ranks) * (ranks <= (measure.cutoff or np.inf))]
    }


def weigh_ranks(measure: Measure, ranks: Floats) -> Floats:
    """Weigh ranks roughly as the measure does, apart from its cutoff."""
    match measure.name:
        case "RBP":
            return measure.p ** (ranks - 1)
        case "NRBP" | "nNRBP":
            return measure.beta ** (ranks - 1)
        case "RR" | "Success" | "ERR" | "ERR_IA" | "nERR_IA":
            return 1 / ranks**2
        case name if name == "AP" or not measure.cutoff:
            return 1 / ranks
        case _:
            return np.ones_like(ranks)


def describe_unpooled(shares: Mapping[str, float]) -> str:
    """Describe a run that is not in the pool, given its unpooled share by measure."""
    listed = ", ".join(f"{share:.1%} for {measure}" for measure, share in shares.items())
    note = f"Not a run of the pool. Its share of documents outside the pool is {listed}."
    if not (doubted := [measure for measure, share in shares.items() if share > UNPOOLED_LIMIT]):
        return f"{note} Their relevance is estimated."
    return (
        f"{note} Above {UNPOOLED_LIMIT:.0%}, scores and intervals cannot be trusted "
        f"({', '.join(doubted)}): have some of its documents judged."
    )
