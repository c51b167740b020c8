from collections.abc import Iterable, Iterator
from pathlib import Path

from judging.imports.progress import tracked
from judging.limits import MOST_RUNS
from judging.models import Campaign, Import
from qrelay.errors import InputError
from qrelay.formats import read_runs
from qrelay.formats.inspection import compare_topics, describe_run
from qrelay.rankings import GatheredRankings, gather_rankings
from qrelay.runs import SESSION_LIST, Run


def gather_runs(batch: Import, paths: list[Path], topics: list[str]) -> GatheredRankings:
    runs = tracked(batch, "Reading runs", read_runs(paths) if paths else [])
    return gather_rankings(noted(batch, checked(batch.campaign, runs), topics), topics)


def checked(campaign: Campaign, runs: Iterable[Run]) -> Iterator[Run]:
    names = set(campaign.runs.values_list("name", flat=True))
    for run in runs:
        if run.name in names:
            raise InputError(
                f"The campaign already has a run named {run.name}. Give this one another tag."
            )
        if campaign.kind == Campaign.Kind.SESSION and not SESSION_LIST.fullmatch(run.name):
            raise InputError(
                f"Run {run.name} does not say which list of a session it is. "
                "End its tag or its file's name with .RL1, .RL2 or .RL3."
            )
        names.add(run.name)
        if len(names) > MOST_RUNS:
            raise InputError(f"A campaign takes at most {MOST_RUNS:,} runs.")
        yield run


def noted(batch: Import, runs: Iterable[Run], topics: list[str]) -> Iterator[Run]:
    """A topic that no run answers is not held against each of them."""
    answered = set(batch.campaign.topics.values_list("key", flat=True))
    described = []
    for run in runs:
        described.append((describe_run(run), run.topics))
        answered.update(run.topics)
        yield run
    expected = [topic for topic in topics if topic in answered]
    for (summary, oddities), found in described:
        batch.note("Runs", " ".join([summary, *oddities, *compare_topics(found, expected)]))
