"""Read an import's topics, and store the new ones with their rankings and pools."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from django.db.models import Max

from judging.campaigns.models import DEFAULT_KIND
from judging.database.bulk import in_batches, short_write, update_rows
from judging.imports.uploads import StagedFile
from judging.kinds import KINDS, kind_of
from judging.kinds.measures import parse_campaign_measure
from judging.models import Campaign, Import, Subtopic, Topic, TopicPool, TopicRuns, Upload
from judging.topics.pools import pool_fields
from qrelay.analysis.hardness import topic_hardness
from qrelay.data import topics as library
from qrelay.data.rankings import TopicRankings
from qrelay.errors import InputError
from qrelay.formats import read_topics
from qrelay.formats.inspection import describe_topics
from qrelay.sampling.targets import assign_targets
from qrelay.wording import count_of, name_some

LONGEST_SHORT_QUERY = 6
TEXT_FIELDS = ("query", "reformulation", "description", "narrative", "categories", "subtopics")

# The values of `TEXT_FIELDS`, as JSON can hold them.
TopicText = dict[str, Any]


@dataclass
class GivenTopics:
    """How an import's topics relate to the campaign's. Each mapping is by topic key."""

    # The ids of all the campaign's topics, and the keys of those that are not withdrawn.
    stored: dict[str, int]
    counted: set[str]
    new: dict[str, tuple[Upload, TopicText]] = field(default_factory=dict)
    # Withdrawn topics, which come back with this text.
    returning: dict[str, tuple[Upload, TopicText]] = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        """The topics that the campaign will have."""
        kept = (key for key in self.stored if key in self.counted or key in self.returning)
        return [*kept, *self.new]

    def describe(self, files: Sequence[StagedFile]) -> Iterator[str]:
        """Give each file its summary, and say what the topics change."""
        added = self.new | self.returning
        for upload, _ in files:
            upload.summary = count_of(sum(each == upload for each, _ in added.values()), "topic")
        if added:
            yield f"Adds {count_of(len(added), 'topic')} ({name_some(added)})."


def read_topic_files(batch: Import, files: Sequence[StagedFile]) -> GivenTopics:
    campaign = batch.campaign
    stored = dict(Topic.stored.filter(campaign=campaign).order_by("pk").values_list("key", "pk"))
    topics = GivenTopics(stored, set(campaign.topics.values_list("key", flat=True)))
    for file in files:
        read = read_topics(file.path, fields=file.fields)
        summary, warnings = describe_topics(read)
        batch.note("Topics", summary, *warnings)
        choose_kind(campaign, read, is_first=not (stored or topics.new))
        given = library.respell_topics({topic.id: topic for topic in read}, [*stored, *topics.new])
        if twice := [key for key in given if key in topics.new or key in topics.returning]:
            raise InputError(f"{file.upload}: another file has topic {name_some(twice)} too.")
        if kept := [key for key in given if key in topics.counted]:
            count = f"{count_of(len(kept), 'topic')} ({name_some(kept)})"
            batch.note("Topics", f"Already in the campaign, and left as they are: {count}.")
        for key, topic in given.items():
            if key not in topics.counted:
                (topics.returning if key in stored else topics.new)[key] = (
                    file.upload,
                    text_of(topic),
                )
    return topics


def choose_kind(campaign: Campaign, topics: list[library.Topic], *, is_first: bool) -> None:
    """Set the campaign's kind and strategy, where the organiser left them at their defaults."""
    if is_first and campaign.kind == DEFAULT_KIND:
        detected = (name for name, kind in KINDS.items() if kind.detects(topics))
        campaign.kind = next(detected, DEFAULT_KIND)
    kind = kind_of(campaign)
    kind.check_topics(topics)
    if campaign.measure:
        parse_campaign_measure(campaign.measure, kind)
    campaign.strategy = campaign.strategy or kind.default_strategy


def text_of(topic: library.Topic) -> TopicText:
    length = "long" if len(topic.query.split()) > LONGEST_SHORT_QUERY else "short"
    return {name: getattr(topic, name) for name in TEXT_FIELDS} | {
        "categories": topic.categories or {"length": length},
        "subtopics": [{"id": each.id, "text": each.text} for each in topic.subtopics],
    }


def build_topic(text: TopicText, **fields: Any) -> Topic:
    return Topic(**text | {"subtopics": [Subtopic(**each) for each in text["subtopics"]]}, **fields)


def store_topics(
    campaign: Campaign, topics: GivenTopics, pools: Iterable[tuple[str, TopicRankings, list[str]]]
) -> None:
    """Store new topics, given each one's key, rankings and pooled documents."""

    def build(key: str, rankings: TopicRankings, pooled: list[str]) -> tuple[Any, ...]:
        (upload, text), pool = topics.new[key], rankings.pool(pooled, campaign.pool_depth)
        hardness = topic_hardness(pool)
        topic = build_topic(text, campaign=campaign, key=key, upload=upload, hardness=hardness)
        runs = TopicRuns(topic=topic, rankings=rankings.to_bytes())
        return topic, runs, TopicPool(topic=topic, **pool_fields(pool))

    rows = (build(*each) for each in pools)
    for some in in_batches(rows, size_of=lambda row: len(row[1].rankings), rows=100):
        topic_list, runs, pool_list = zip(*some, strict=True)
        with short_write():
            Topic.stored.bulk_create(topic_list)
            TopicRuns.objects.bulk_create(runs)
            TopicPool.objects.bulk_create(pool_list)


def order_topics(campaign: Campaign, uploads: Collection[Upload]) -> None:
    """Give these files' topics their targets, and a random order of opening after the others."""
    rng, stored = np.random.default_rng(campaign.seed), Topic.stored.filter(campaign=campaign)
    first = (
        stored.exclude(upload__in=uploads).aggregate(last=Max("position", default=-1))["last"] + 1
    )
    topics = list(stored.filter(upload__in=uploads).order_by("pk").values_list("pk", "categories"))
    categories = [repr(sorted(categories.items())) for _, categories in topics]
    targets = assign_targets(len(topics), campaign.targets, rng, categories)
    assigned = zip(topics, targets, first + rng.permutation(len(topics)), strict=True)
    for some in in_batches(assigned, rows=100):
        rows = [Topic(pk=pk, target=target, position=place) for (pk, _), target, place in some]
        with short_write():
            Topic.stored.bulk_update(rows, ["target", "position"])


def take_over_topics(upload: Upload, texts: Mapping[str, TopicText]) -> None:
    """Bring back withdrawn topics as this file's, with its text and their own pools and grades.

    The file that had them keeps their old text, in case it is restored.
    """
    withdrawn = Topic.stored.filter(campaign=upload.batch.campaign_id, upload__is_counted=False)
    replaced: dict[int, dict[str, TopicText]] = {}
    rows = []
    for old in withdrawn.values("pk", "key", "upload", *TEXT_FIELDS) if texts else ():
        pk, key, owner = old.pop("pk"), old.pop("key"), old.pop("upload")
        if key in texts:
            old["subtopics"] = list(map(asdict, old["subtopics"]))
            replaced.setdefault(owner, {})[key] = old
            rows.append(build_topic(texts[key], pk=pk, upload=upload))
    update_rows(Topic, ["upload", *TEXT_FIELDS], rows)
    for earlier in Upload.stored.filter(pk__in=replaced):
        earlier.replaced_topics |= replaced[earlier.pk]
        earlier.save(update_fields=["replaced_topics"])


def list_faceted(batch: Import, topics: GivenTopics) -> set[str]:
    """List the keys of the stored and the given topics that have subtopics."""
    if not kind_of(batch.campaign).has_subtopics:
        return set()
    subtopics = dict(batch.campaign.topics.values_list("key", "subtopics"))
    subtopics |= {k: text["subtopics"] for k, (_, text) in (topics.new | topics.returning).items()}
    return {key for key, listed in subtopics.items() if listed}
