"""Read an import's runs, check them and describe them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from judging.campaigns.limits import MOST_RUNS
from judging.imports.progress import with_progress
from judging.kinds import kind_of
from judging.models import Campaign, Import
from qrelay.data.rankings import GatheredRankings, gather_rankings
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.formats import read_runs
from qrelay.formats.inspection import compare_topics, describe_run


def gather_runs(batch: Import, paths: list[Path], topics: list[str]) -> GatheredRankings:
    """Read the runs, with a note on each. A campaign's first runs decide how topics are spelt."""
    described = []

    def describe(run: Run) -> Run:
        described.append((describe_run(run), run.topics))
        return run

    runs = with_progress(batch, "Reading runs", read_runs(paths) if paths else [])
    gathered = gather_rankings(map(describe, check_runs(batch.campaign, runs)), topics)
    stored = set(batch.campaign.topics.values_list("key", flat=True))
    gathered.adopt_run_spellings(except_for=stored)
    # Topics that no run answers are not missed.
    answered = stored.union(*(found for _, found in described))
    expected = [topic for topic in gathered.topics if topic in answered]
    for (summary, warnings), found in described:
        batch.note("Runs", " ".join([summary, *warnings, *compare_topics(found, expected)]))
    return gathered


def check_runs(campaign: Campaign, runs: Iterable[Run]) -> Iterator[Run]:
    names = set(campaign.runs.values_list("name", flat=True))
    for run in runs:
        if run.name in names:
            raise InputError(
                f"The campaign already has a run named {run.name}. Give this one another tag."
            )
        kind_of(campaign).check_run_name(run.name)
        names.add(run.name)
        if len(names) > MOST_RUNS:
            raise InputError(f"A campaign takes at most {MOST_RUNS:,} runs.")
        yield run
