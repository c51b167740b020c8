from collections.abc import Iterator
from pathlib import Path

from judging.imports.progress import tracked
from judging.limits import MOST_RUNS
from judging.models import Campaign, Import
from qrelay.errors import InputError
from qrelay.formats import read_runs
from qrelay.formats.inspection import describe_run
from qrelay.rankings import GatheredRankings, gather_rankings
from qrelay.runs import SESSION_LIST, Run


def gather_runs(batch: Import, paths: list[Path], topics: list[str]) -> GatheredRankings:
    return gather_rankings(checked_runs(batch, paths, topics) if paths else [], topics)


def checked_runs(batch: Import, paths: list[Path], topics: list[str]) -> Iterator[Run]:
    names = set(batch.campaign.runs.values_list("name", flat=True))
    for run in tracked(batch, "Reading runs", read_runs(paths)):
        if run.name in names:
            raise InputError(
                f"The campaign already has a run named {run.name}. Give this one another tag."
            )
        if batch.campaign.kind == Campaign.Kind.SESSION and not SESSION_LIST.fullmatch(run.name):
            raise InputError(
                f"Run {run.name} does not say which list of a session it is. "
                "End its tag or its file's name with .RL1, .RL2 or .RL3."
            )
        names.add(run.name)
        if len(names) > MOST_RUNS:
            raise InputError(f"A campaign takes at most {MOST_RUNS:,} runs.")
        summary, oddities = describe_run(run, topics)
        batch.note("Runs", " ".join([summary, *oddities]))
        yield run
