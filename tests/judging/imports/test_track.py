import dataclasses
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from judging.campaigns.creation import create_campaign
from judging.imports.immediate import import_now
from judging.log.topic_states import load_topic_states
from judging.models import Document, Judgment, Topic, TopicPool, TopicRuns
from qrelay.errors import InputError
from tests.support.track import write_track

pytestmark = pytest.mark.django_db


def ranked(path, topic):
    return [line.split()[2] for line in path.read_text().splitlines() if line.split()[0] == topic]


def keep_documents(track, folder, keep):
    lines = track.documents.read_text().splitlines(keepends=True)
    (folder / "some.jsonl").write_text("".join(x for x in lines if keep(json.loads(x)["id"])))
    return dataclasses.replace(track, documents=folder / "some.jsonl")


def assert_nothing_imported(campaign):
    campaign.refresh_from_db()
    assert campaign.status == "draft"
    assert not campaign.runs.exists()
    assert not any(m.objects.exists() for m in (Topic, TopicPool, TopicRuns, Document, Judgment))


def test_pool_holds_the_top_of_each_run_with_deeper_ranks_too(make_campaign, track):
    campaign = make_campaign(pool_depth=3)

    [(_, evidence)] = load_topic_states(campaign, campaign.topics.filter(key="2"))

    first_run = ranked(track.runs[0], "2")
    assert set(first_run[:3]) <= set(evidence.pool.documents)
    assert evidence.pool.ranks[0].tolist() == [
        first_run.index(key) + 1 if key in first_run else 0 for key in evidence.pool.documents
    ]
    assert evidence.pool.ranks.max() > 3


def test_only_pooled_documents_are_stored(make_campaign):
    campaign = make_campaign(pool_depth=3)

    pooled = {key for pool in TopicPool.objects.all() for key in pool.documents}
    assert set(campaign.documents.values_list("key", flat=True)) == pooled


def test_several_targets_get_the_same_total(make_campaign, tmp_path):
    campaign = make_campaign(track=write_track(tmp_path, topics=14), targets=[2, 4, 8])

    assert Counter(campaign.topics.values_list("target", flat=True)) == {2: 8, 4: 4, 8: 2}


def test_bad_run_is_named_with_its_line_and_nothing_is_kept(track, tmp_path):
    bad = tmp_path / "broken.txt"
    bad.write_text("1 Q0 D1-1 1 2.5 b\n1 Q0 D1-2 2 1.5 b\n1 Q0 D1-3 3 high b\n")
    campaign = create_campaign("trial")

    batch = import_now(campaign, track.files | {"runs": [*track.runs, bad]})

    assert batch.status == "failed"
    assert "broken.txt" in batch.error
    assert "line 3" in batch.error
    assert_nothing_imported(campaign)


def test_bad_document_late_in_the_corpus_leaves_nothing(track, tmp_path):
    bad = tmp_path / "docs.jsonl"
    bad.write_text(track.documents.read_text() + '{"id": "D1-1", "text": \n')
    campaign = create_campaign("trial")

    batch = import_now(campaign, track.files | {"documents": [bad]})

    assert "line 241" in batch.error
    assert_nothing_imported(campaign)


def test_missing_documents_are_refused_with_their_count_and_ids(track, tmp_path):
    lost = ranked(track.runs[0], "1")[0]
    campaign = create_campaign("trial")

    batch = import_now(campaign, keep_documents(track, tmp_path, lambda key: key != lost).files)

    assert batch.status == "missing"
    assert f"1 pooled document ({lost})" in batch.error
    assert_nothing_imported(campaign)


def test_missing_documents_can_be_left_out_without_closing_their_ranks(
    make_campaign, track, tmp_path
):
    lost, second, *_ = ranked(track.runs[0], "1")
    some = keep_documents(track, tmp_path, lambda key: key != lost and not key.startswith("D3"))

    campaign = make_campaign(track=some, skip_missing=True)

    [(_, evidence)] = load_topic_states(campaign, campaign.topics.filter(key="1"))
    assert lost not in evidence.pool.documents
    assert evidence.pool.ranks[0, evidence.pool.documents.index(second)] == 2
    assert not campaign.topics.filter(key="3").exists()


def test_one_id_with_two_texts_is_refused(track, tmp_path):
    key = ranked(track.runs[0], "1")[0]
    other = tmp_path / "more.jsonl"
    other.write_text(json.dumps({"id": key, "text": "Something else"}))

    batch = import_now(create_campaign("t"), track.files | {"documents": [track.documents, other]})

    assert key in batch.error


def test_query_pairs_make_a_session_campaign_whose_runs_must_name_their_list(track, tmp_path):
    (tmp_path / "pairs.txt").write_text("1:mills:tide mills\n2:kelp:kelp drying\n")
    files = track.files | {"topics": [tmp_path / "pairs.txt"]}
    campaign = create_campaign("trial")
    assert "Run r0 does not say which list" in import_now(campaign, files).error

    import_now(campaign, files | {"runs": [Path(shutil.copy(track.runs[0], tmp_path / "r0.RL1"))]})

    campaign.refresh_from_db()
    assert (campaign.status, campaign.kind, campaign.strategy) == ("open", "session", "depth")


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"targets": "8,many"}, "Targets: Enter a whole number"),
        ({"targets": "0"}, "Targets: Ensure this value is greater"),
        ({"min_grade": 4}, "The highest grade is 3"),
        ({"grade_labels": ["Only"]}, "from 2 to 10 labels"),
        ({"pool_depth": 5000}, "Pool depth"),
    ],
)
def test_impossible_designs_are_refused(design, message):
    with pytest.raises(InputError, match=message):
        create_campaign("trial", **design)
