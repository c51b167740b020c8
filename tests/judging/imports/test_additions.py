import numpy as np
import pytest

from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.log.topic_states import load_topic_states
from judging.models import Judgment
from judging.selection.top_ups import top_up
from tests.support.files import zipped
from tests.support.releases import make_files


def evidence_of(campaign, key):
    [(_, evidence)] = load_topic_states(campaign, campaign.topics.filter(key=key))
    return evidence


def test_imported_qrels_keep_their_origin_and_are_not_asked_for(campaign, add_member, judge, write):
    top = evidence_of(campaign, "1").pool.documents[:3]
    qrels = write("last-year.txt", "".join(f"1 0 {key} 2\n" for key in top))

    import_now(campaign, {"qrels": qrels})
    run_due_jobs(queue="picks")
    judge(add_member(campaign))

    entries = Judgment.objects.filter(document__in=top).values_list("role", "origin")
    assert list(entries) == [("imported", "last-year.txt")] * 3


def test_relevant_document_that_no_run_found_joins_the_pool(campaign, write):
    import_now(campaign, {"qrels": write("q.txt", "1 0 elsewhere 1\n")})

    evidence = evidence_of(campaign, "1")
    assert evidence.pool.documents[-1] == "elsewhere"
    assert evidence.relevant[-1]
    assert not evidence.pool.ranks[:, -1].any()


def test_qrels_that_name_no_pooled_document_are_warned_of(campaign, write):
    wrong, right = write("v2.txt", "1 0 D1-1#0 1\n"), write("v1.txt", "1 0 D1-1 1\n")

    changes = import_now(campaign, {"qrels": [*wrong, *right]}).changes

    assert changes[2].startswith("None of the documents in v2.txt (D1-1#0) is in any run's pool.")
    assert len(changes) == 3


def test_one_bad_file_keeps_the_whole_batch_out(campaign, track, write):
    late = write("late.txt", "1 Q0 D1-1 1 2 late\n")
    qrels = write("q.txt", "1 0 D1-1 1\n1 0 D1-2 7\n")

    batch = import_now(campaign, {"runs": late, "qrels": qrels})

    assert "grade 7" in batch.error
    assert campaign.runs.count() == len(track.runs)
    assert not Judgment.objects.exists()


def test_machine_labels_are_evidence_and_never_judgments(campaign, track):
    import_now(campaign, {"machine_labels": [track.qrels]})

    evidence = evidence_of(campaign, "1")
    assert evidence.machine_labels.tolist() == [
        track.grades["1"][key] for key in evidence.pool.documents
    ]
    assert not evidence.judged.any()


def test_late_run_grows_the_pool_and_earlier_runs_keep_their_deep_ranks(
    make_campaign, track, write
):
    campaign = make_campaign(pool_depth=2)
    before = evidence_of(campaign, "1").pool
    first_run = [x.split()[2] for x in track.runs[0].read_text().splitlines() if x[0] == "1"]
    deep = next(key for key in first_run if key not in before.documents)
    late = write("late.txt", f"1 Q0 {deep} 1 2 late\n1 Q0 unknown 2 1 late\n")

    import_now(campaign, {"runs": late, "documents": [track.documents]})

    after = evidence_of(campaign, "1")
    assert after.pool.documents == (*before.documents, deep, "unknown")
    assert np.array_equal(after.pool.ranks[:-1, :-2], before.ranks)
    assert after.pool.ranks[[0, -1], -2].tolist() == [first_run.index(deep) + 1, 1]
    assert after.unjudged[-2]
    assert len(after.pool) - 1 in after.unjudgeable
    assert campaign.runs.last().is_late


def test_late_run_needs_a_name_of_its_own(campaign, track):
    assert "already has a run named r0" in import_now(campaign, {"runs": track.runs[:1]}).error


@pytest.mark.parametrize("strategy", ["statap", "adaptive"])
def test_top_up_spends_exactly_its_judgments(make_campaign, add_member, judge, strategy):
    campaign = make_campaign(strategy=strategy, targets=[3])
    assessor = add_member(campaign)
    assert judge(assessor) == 18

    top_up(campaign, 5)
    run_due_jobs()

    assert judge(assessor) == 5
    assert not campaign.topics.filter(finished_at=None).exists()


def test_what_the_reader_made_of_the_qrels_is_reported(campaign, write):
    qrels = write("q.csv", "topic,document,grade\n1,D1-1,2\n1,D1-2,\n")

    batch = import_now(campaign, {"qrels": qrels})

    assert "Left out for having no grade: 1 row." in batch.notes["q.csv"]


@pytest.mark.parametrize("role", ["qrels", "gold"])
def test_inferred_grades_are_not_imported(campaign, track, write, role):
    qrels = write("q.txt", "1 E D1-0 1\n1 0 D1-1 2\n2 E D2-1 0\n")

    batch = import_now(campaign, {role: qrels, "documents": [track.documents]})

    assert list(Judgment.objects.values_list("document", "grade")) == [("D1-1", 2)]
    assert "Skipped 2 inferred grades: only people's judgments are used." in batch.notes["q.txt"]


@pytest.mark.parametrize("role", ["qrels", "gold"])
def test_a_release_is_refused_with_the_file_to_give_instead(campaign, tmp_path, role):
    (release := tmp_path / "release.zip").write_bytes(zipped(make_files()))

    batch = import_now(campaign, {role: [release]})

    assert "release.zip: is a release" in batch.error
    assert "give its qrels.txt" in batch.error


def test_topic_with_no_text_is_named_and_can_be_added_with_its_text(make_campaign, write):
    files = {
        "topics": write("t.tsv", "1\toak\n2\tpine\n"),
        "runs": write("r.txt", "1 Q0 a 1 1 r\n2 Q0 b 1 1 r\n"),
        "documents": write("a.tsv", "a\tOak\n"),
    }
    campaign = make_campaign(files=files, skip_missing=True)
    assert "Leaves out 1 topic (2)" in " ".join(campaign.imports.get().changes)

    import_now(campaign, files | {"documents": write("b.tsv", "b\tPine\n")})

    assert campaign.topics.get(key="2").pool.documents == ["b"]
