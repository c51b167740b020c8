"""Read an import's runs, and add them to the topics that a campaign has."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from judging.campaigns.imported import is_counted
from judging.campaigns.limits import MOST_RUNS
from judging.database.bulk import short_write
from judging.imports.progress import with_progress
from judging.imports.uploads import StagedFile, group_by_fields
from judging.kinds import kind_of
from judging.models import Campaign, Import, Run, Topic, TopicRuns, Upload
from judging.topics.pools import add_to_pool, load_rankings
from qrelay.data import runs as library
from qrelay.data.rankings import GatheredRankings, TopicRankings, gather_rankings
from qrelay.errors import InputError
from qrelay.formats.inspection import compare_topics, describe_run
from qrelay.formats.runs.reader import read_runs_by_path
from qrelay.wording import count_of, name_some

NO_RANKING = library.Ranking([], np.zeros(0))
# Enough to tell a run that has none of a file's topics, and few enough to read under a lock.
TOPICS_CHECKED = 5


@dataclass
class GivenRuns:
    """An import's runs. One with the name of a run that counts replaces it, or only extends it."""

    batch: Import
    gathered: GatheredRankings
    # Each run's file, in the order of `gathered`.
    uploads: list[Upload]
    # Every run that has a row in the campaign's pools.
    stored: list[Run]

    @cached_property
    def counted(self) -> set[str]:
        return {run.name for run in self.stored if run.position is not None}

    @cached_property
    def added(self) -> list[int]:
        """The indexes in `gathered` of the runs that get a row of their own."""
        names = enumerate(self.gathered.run_names)
        return [n for n, name in names if self.batch.replaces_runs or name not in self.counted]

    def for_new_topic(self, given: TopicRankings) -> TopicRankings:
        """Arrange a new topic's rankings by the rows that the runs have, or will get."""
        if not self.stored:
            return given
        indexes = {name: n for n, name in enumerate(self.gathered.run_names)}
        rows = [*(indexes.get(run.name) for run in self.stored), *self.added]
        return TopicRankings.from_rankings(
            [NO_RANKING if n is None else given.ranking(n) for n in rows]
        )

    def select_added(self, given: TopicRankings) -> TopicRankings:
        if len(self.added) == len(given):
            return given
        return TopicRankings.from_rankings(list(map(given.ranking, self.added)))

    def build_rows(self) -> list[Run]:
        campaign, names = self.batch.campaign, self.gathered.run_names
        is_late = campaign.status != Campaign.Status.DRAFT
        return [
            Run(campaign=campaign, upload=self.uploads[n], row=row, name=names[n], is_late=is_late)
            for row, n in enumerate(self.added, len(self.stored))
        ]

    def describe(self) -> Iterator[str]:
        """Give each file its summary, and say what the runs change."""
        by_upload: dict[Upload, list[str]] = {}
        for n in self.added:
            by_upload.setdefault(self.uploads[n], []).append(self.gathered.run_names[n])
        for upload in self.uploads:
            names = by_upload.get(upload, [])
            summary = f"{count_of(len(names), 'run')} ({name_some(names)})"
            upload.summary = summary if names else "Rankings for the new topics"
        added = [name for names in by_upload.values() for name in names]
        if new := [name for name in added if name not in self.counted]:
            yield f"Adds {count_of(len(new), 'run')} ({name_some(new)})."
        if replaced := [name for name in added if name in self.counted]:
            yield f"Replaces {count_of(len(replaced), 'run')} ({name_some(replaced)})."


def gather_runs(
    batch: Import, files: Sequence[StagedFile], stored: Collection[str], new: Collection[str]
) -> GivenRuns:
    """Read the runs for the stored and the new topics. A new topic is spelt as the runs do."""
    campaign, uploads, described = batch.campaign, [], []
    earlier = list(Run.stored.filter(campaign=campaign).order_by("row"))
    counted = {run.name for run in earlier if run.position is not None}
    taken = set() if new or batch.replaces_runs else counted

    def read() -> Iterator[library.Run]:
        names: set[str] = set()
        for upload, run in with_progress(batch, "Reading runs", read_run_files(files)):
            check_run_name(campaign, upload, run.name, taken, names)
            names.add(run.name)
            if len(names | counted) > MOST_RUNS:
                raise InputError(f"A campaign takes at most {MOST_RUNS:,} runs.")
            uploads.append(upload)
            described.append((describe_run(run), run.topics))
            yield run
        if new and names and (lacking := sorted(counted - names)):
            raise InputError(
                f"The new topics need a ranking from every run, and {name_some(lacking)} gave "
                "none. Give all the campaign's runs again, or withdraw those."
            )

    gathered = gather_rankings(read(), [*stored, *new])
    gathered.adopt_run_spellings(except_for=stored)
    # Topics that no run answers are not missed.
    answered = set(stored).union(*(found for _, found in described))
    expected = [topic for topic in gathered.topics if topic in answered]
    for (summary, warnings), found in described:
        batch.note("Runs", " ".join([summary, *warnings, *compare_topics(found, expected)]))
    return GivenRuns(batch, gathered, uploads, earlier)


def read_run_files(files: Sequence[StagedFile]) -> Iterator[tuple[Upload, library.Run]]:
    for group in group_by_fields(files):
        uploads = {file.path: file.upload for file in group}
        for path, run in read_runs_by_path(list(uploads), fields=group[0].fields):
            yield uploads[path], run


def check_run_name(
    campaign: Campaign, upload: Upload, name: str, taken: set[str], given: set[str]
) -> None:
    if name in taken:
        raise InputError(
            f"{upload}: the campaign already has a run named {name}. Give this one another tag, "
            "or choose to replace runs of the same name (--replace-runs)."
        )
    if name in given:
        raise InputError(f"{upload}: another file has a run named {name} too. Change one's tag.")
    kind_of(campaign).check_run_name(name)


def add_late_runs(topic: Topic, late: TopicRankings, stored_runs: int, depth: int) -> None:
    """Give the runs their rows in a topic. A row counts only once a `Run` names it."""
    stored = load_rankings(topic)
    # An import that did not finish may have left further rows.
    earlier = [stored.ranking(run) for run in range(stored_runs)]
    rankings = TopicRankings.from_rankings([*earlier, *map(late.ranking, range(len(late)))])
    # Documents that were left out of the pool stay out until they have text.
    seen = set(TopicRankings.from_rankings(earlier).candidates(depth))
    with short_write():
        TopicRuns.objects.filter(topic=topic).update(rankings=rankings.to_bytes())
    add_to_pool(topic, [key for key in late.candidates(depth) if key not in seen], rankings)


def require_later_topics(campaign: Campaign, runs: QuerySet[Run]) -> None:
    """Refuse to restore a run that missed an addition of topics, where it would score 0."""
    files = Upload.objects.filter(batch__campaign=campaign, role=Upload.Role.TOPICS)
    for upload in files.filter(is_counted=True):
        if earlier := runs.filter(upload__batch__lt=upload.batch_id):
            topics = campaign.topics.filter(upload=upload)[:TOPICS_CHECKED]
            rankings = list(map(load_rankings, topics))
            for run in earlier:
                if rankings and not any(each.ranking(run.row).documents for each in rankings):
                    raise InputError(
                        f"Nothing was restored: run {run} has no ranking for the topics that were "
                        "added since. Import it again."
                    )


def number_runs(campaign: Campaign) -> None:
    """Give a position to each run that counts: of each name, the latest that is not withdrawn."""
    stored = Run.stored.filter(campaign=campaign).order_by("row")
    latest = dict(stored.filter(is_counted(), is_withdrawn=False).values_list("name", "pk"))
    positions = {pk: position for position, pk in enumerate(sorted(latest.values()))}
    moved = [pk for pk, old in stored.values_list("pk", "position") if old != positions.get(pk)]
    # First none, so that two runs of one name never both have a position.
    stored.filter(pk__in=moved).update(position=None)
    numbered = [Run(pk=pk, position=positions[pk]) for pk in moved if pk in positions]
    Run.stored.bulk_update(numbered, ["position"])
