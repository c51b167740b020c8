"""Topics and text that arrive after the first import, and the corpus that a campaign remembers."""

import dataclasses
import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.campaigns.creation import create_campaign
from judging.imports import corpus
from judging.imports.immediate import import_now
from judging.imports.staging import start_import
from judging.imports.withdrawal import restore_run, withdraw_run
from judging.jobs.background import run_due_jobs
from judging.log.topic_states import load_topic_states
from judging.models import UploadChunk
from qrelay.errors import InputError


def pools(campaign):
    states = load_topic_states(campaign, campaign.topics.all())
    return {
        topic.key: [state.pool.document_ranks(run) for run in range(len(state.pool.ranks))]
        for topic, state in states
    }


def late_run(campaign, track, write):
    """A run whose one document is in the corpus, but not yet in the campaign."""
    key = next(k for k in track.grades["1"] if not campaign.documents.filter(key=k).exists())
    return key, {"runs": write("late.txt", f"1 Q0 {key} 1 2 late\n")}


def test_added_topics_get_the_pools_that_they_would_have_had(make_campaign, track, write):
    [some] = write("some.tsv", "1\tmills\n2\tkelp\n")
    campaign = make_campaign(track=dataclasses.replace(track, topics=some))
    topics = {"topics": [track.topics]}
    assert "Give the campaign's runs with them" in import_now(campaign, topics).error
    assert "r3 gave none" in import_now(campaign, topics | {"runs": track.runs[:3]}).error

    batch = import_now(campaign, topics | {"runs": track.runs[::-1]})

    assert batch.changes[0] == "Adds 4 topics (3, 4, 5 and 1 more)."
    assert pools(campaign) == pools(make_campaign("whole"))
    assert sorted(campaign.topics.values_list("position", flat=True)) == list(range(6))
    assert not campaign.runs.filter(is_late=True).exists()
    run_due_jobs(queue="picks")
    assert campaign.topics.filter(stored_plan__isnull=False, target=8).count() == 6


def test_run_that_missed_added_topics_is_not_restored(make_campaign, track, write):
    [some] = write("some.tsv", "1\tmills\n")
    campaign = make_campaign(track=dataclasses.replace(track, topics=some))
    withdraw_run(campaign, "r3", "Ann")
    import_now(campaign, {"topics": [track.topics], "runs": track.runs[:3]})

    with pytest.raises(InputError, match="r3 has no ranking"):
        restore_run(campaign, "r3", "Ann")

    assert campaign.runs.count() == 3


def test_left_out_documents_join_the_pool_when_their_text_arrives(make_campaign, track, write):
    [half] = write("half.jsonl", "".join(track.documents.read_text().splitlines(True)[::2]))
    campaign = make_campaign(track=dataclasses.replace(track, documents=half), skip_missing=True)
    whole = pools(make_campaign("whole"))
    assert pools(campaign) != whole

    batch = import_now(campaign, {"documents": [track.documents]})

    assert pools(campaign) == whole
    assert batch.changes[-1].startswith("Returns to the pools")
    assert not any(s.unjudgeable for _, s in load_topic_states(campaign, campaign.topics.all()))


def test_late_run_takes_its_text_from_the_corpus_with_its_field_mapping(db, track, write):
    records = map(json.loads, track.documents.read_text().splitlines())
    lines = (json.dumps({"n": n, "ref": r["id"], "blurb": r["id"]}) for n, r in enumerate(records))
    files = track.files | {"documents": write("odd.jsonl", "\n".join(lines))}
    campaign = create_campaign("trial", pool_depth=2)
    import_now(campaign, files, fields={"documents": {"id": "ref", "text": "blurb"}})
    key, late = late_run(campaign, track, write)

    batch = import_now(campaign, late)

    assert campaign.documents.get(key=key).text == key
    assert "Takes the text of 1 document from the campaign's corpus (odd.jsonl)." in batch.changes


def test_corpus_that_has_moved_is_named(make_campaign, track, write, tmp_path):
    shutil.copy(track.documents, copy := tmp_path / "corpus.jsonl")
    campaign = make_campaign(track=dataclasses.replace(track, documents=copy), pool_depth=2)
    copy.unlink()

    batch = import_now(campaign, late_run(campaign, track, write)[1])

    assert f"corpus is no longer at {copy}" in batch.changes[1]
    assert batch.changes[2].startswith("No text for 1 document")


def test_uploaded_corpus_is_kept_unless_it_is_large(db, track, write, monkeypatch):
    campaign = create_campaign("trial", pool_depth=2)
    documents = SimpleUploadedFile("d.jsonl", track.documents.read_bytes())
    start_import(campaign, track.files | {"documents": [documents]})
    run_due_jobs(queue="imports")
    key, late = late_run(campaign, track, write)
    assert UploadChunk.objects.exists()

    import_now(campaign, late)

    assert campaign.documents.filter(key=key).exists()
    monkeypatch.setattr(corpus, "LARGEST_KEPT_CORPUS_BYTES", 10)
    import_now(campaign, {"qrels": [track.qrels]})
    assert not UploadChunk.objects.exists()
