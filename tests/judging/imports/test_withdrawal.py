import pytest

from judging.imports.immediate import import_now
from judging.imports.staging import start_import
from judging.imports.withdrawal import restore_files, restore_run, withdraw_files, withdraw_run
from judging.jobs.background import run_due_jobs
from judging.log.owed import read_progress
from judging.log.topic_states import load_topic_states
from judging.models import Judgment, TopicPool, Upload
from judging.selection.top_ups import top_up
from qrelay.errors import InputError
from qrelay.sampling.owed import is_sample_complete
from tests.support.track import write_track
from tests.support.urls import undone


def withdraw(campaign, **lookup):
    withdraw_files(campaign, Upload.objects.filter(batch__campaign=campaign, **lookup), "Ann")
    campaign.refresh_from_db()
    run_due_jobs(queue="imports")
    run_due_jobs(queue="picks")


def restore(campaign, **lookup):
    restore_files(campaign, Upload.objects.filter(batch__campaign=campaign, **lookup), "Ann")
    campaign.refresh_from_db()


def states(campaign):
    return {t.key: state for t, state in load_topic_states(campaign, campaign.topics.all())}


@pytest.mark.parametrize("strategy", ["depth", "statap"])
def test_withdrawing_gives_what_was_before_and_restoring_what_was_after(
    make_campaign, add_member, judge, observe, everything, strategy
):
    campaign = make_campaign(strategy=strategy, targets=[3])
    judge(add_member(campaign), 7)
    before = observe(campaign)
    batch = import_now(campaign, everything)
    after = observe(campaign)
    assert after != before

    withdraw(campaign, batch=batch)

    # The text of gold stays.
    assert observe(campaign) | {"documents": []} == before | {"documents": []}
    assert campaign.imports.get(pk=batch.pk).status == "withdrawn"
    restore(campaign, batch=batch)
    assert observe(campaign) == after


def test_withdrawing_an_import_keeps_a_later_one_exactly(campaign, observe, everything, write):
    later = {
        "runs": write("b.txt", "1 Q0 D1-3 1 2 b\n1 Q0 other 2 1 b\n"),
        "qrels": write("b.qrels", "1 0 D1-1 1\n1 0 beyond 2\n"),
    }
    with undone():
        import_now(campaign, later)
        expected = observe(campaign)
    first = import_now(campaign, everything)
    import_now(campaign, later)

    withdraw(campaign, batch=first)

    unlike = {"documents": [], "log": ""}
    assert observe(campaign) | unlike == expected | unlike


def test_withdrawing_a_file_uncovers_the_grades_that_it_overrode(campaign, write):
    for name, grade in [("a", 1), ("b", 2)]:
        files = {
            role: write(f"{name}.{role}", f"1 0 D1-1 {grade}\n")
            for role in ("gold", "machine_labels")
        }
        import_now(campaign, files)
    gold = campaign.topics.get(key="1").gold.values_list("grade", flat=True)
    assert list(gold.all()) == [2]

    withdraw(campaign, name__startswith="b.")

    state = states(campaign)["1"]
    place = state.pool.documents.index("D1-1")
    assert (list(gold.all()), state.grades[place], state.machine_labels[place]) == ([1], 1, 1)


def test_samples_stay_and_are_completed_when_the_grades_that_they_skipped_are_withdrawn(
    make_campaign, add_member, judge, track, write
):
    known = [f"{t} 0 {key} 1\n" for t in track.grades for key in list(track.grades[t])[::2]]
    files = {"qrels": write("model.txt", "".join(known))}
    campaign = make_campaign(strategy="statap", targets=[4], files=files)
    assessor = add_member(campaign)
    judged = judge(assessor)
    samples = list(TopicPool.objects.order_by("pk").values_list("sample", flat=True))

    withdraw(campaign, role="qrels")

    assert Judgment.objects.count() == judged
    owed = read_progress(campaign.topics.all())
    assert (
        judge(assessor) == sum(owed[topic.pk, "first"].owed for topic in campaign.topics.all()) > 0
    )
    assert all(map(is_sample_complete, states(campaign).values()))
    assert list(TopicPool.objects.order_by("pk").values_list("sample", flat=True)) == samples


def test_top_up_extends_a_sample_by_the_runs_that_it_was_drawn_from(
    make_campaign, add_member, judge
):
    campaign = make_campaign(strategy="statap", targets=[3])
    judge(add_member(campaign))

    def extend():
        top_up(campaign, 6)
        run_due_jobs(queue="reports")
        return [state.sample.extension for state in states(campaign).values()]

    with undone():
        expected = extend()
    withdraw_run(campaign, "r1", "Ann")

    assert extend() == expected
    assert expected[0].documents


def test_run_is_withdrawn_replaced_and_restored(campaign, add_member, judge, observe, write):
    judge(add_member(campaign), 8)
    before = observe(campaign)
    ranks = states(campaign)["1"].pool

    withdraw_run(campaign, "r1", "Ann")

    assert list(campaign.runs.values_list("name", "position")) == [("r0", 0), ("r2", 1), ("r3", 2)]
    assert states(campaign)["1"].pool.document_ranks(1) == ranks.document_ranks(2)
    assert "r1" not in observe(campaign)["scores"]
    restore_run(campaign, "r1", "Ann")
    assert observe(campaign) == before

    batch = import_now(
        campaign, {"runs": write("new.txt", "1 Q0 D1-5 1 2 r1\n")}, replace_runs=True
    )

    assert [run.name for run in campaign.runs.all()] == ["r0", "r2", "r3", "r1"]
    assert states(campaign)["1"].pool.document_ranks(3) == {"D1-5": 1}
    withdraw(campaign, batch=batch)
    assert observe(campaign) == before


def test_judgment_of_a_withdrawn_runs_document_stays(
    make_campaign, add_member, judge, write, track
):
    campaign = make_campaign(pool_depth=1, targets=[40])
    unpooled = next(
        key for key in track.grades["1"] if key not in states(campaign)["1"].pool.documents
    )
    batch = import_now(campaign, {"runs": write("late.txt", f"1 Q0 {unpooled} 1 2 late\n")})
    run_due_jobs(queue="picks")
    judge(add_member(campaign))

    withdraw(campaign, batch=batch)

    state = states(campaign)["1"]
    assert state.judged[state.pool.documents.index(unpooled)]


def test_first_import_is_withdrawn_to_a_draft_unless_judging_has_begun(
    campaign, add_member, judge, observe
):
    before = observe(campaign)

    withdraw(campaign)

    assert (campaign.status, campaign.topics.count(), campaign.runs.count()) == ("draft", 0, 0)
    restore(campaign)
    assert (campaign.status, observe(campaign)) == ("open", before)
    judge(add_member(campaign), 1)
    with pytest.raises(InputError, match="must keep a run"):
        withdraw(campaign)


def test_withdrawn_draft_takes_another_track(campaign, add_member, judge, tmp_path):
    withdraw(campaign)

    batch = import_now(campaign, write_track(tmp_path / "other", topics=8).files)

    campaign.refresh_from_db()
    run_due_jobs(queue="picks")
    assert (batch.error, campaign.status, campaign.topics.count()) == ("", "open", 8)
    assert not campaign.runs.filter(is_late=True).exists()
    assert campaign.topics.filter(stored_plan__isnull=False).count() == 8


def test_topics_get_corrected_text_but_one_that_is_begun_stays(campaign, add_member, judge, write):
    judge(add_member(campaign), 1)
    queries = campaign.topics.order_by("key").values_list("query", flat=True)
    old, pools = list(queries), {key: s.pool.documents for key, s in states(campaign).items()}

    withdraw(campaign, role="topics")
    assert queries.all().count() == 1
    batch = import_now(
        campaign, {"topics": write("t.tsv", "".join(f"{n}\tnew {n}\n" for n in range(1, 7)))}
    )

    assert sum(query.startswith("new") for query in queries.all()) == 5
    assert {key: s.pool.documents for key, s in states(campaign).items()} == pools
    withdraw(campaign, batch=batch)
    restore(campaign, role="topics", batch__lt=batch)
    assert list(queries.all()) == old


def test_wrong_text_is_replaced_except_where_assessors_were_sent_it(
    campaign, add_member, judge, write
):
    assessor = add_member(campaign)
    judge(assessor, 2)
    keys = list(campaign.documents.values_list("key", flat=True))

    withdraw(campaign, role="documents")
    kept = set(campaign.documents.values_list("key", flat=True))
    import_now(campaign, {"documents": write("d.tsv", "".join(f"{k}\tright {k}\n" for k in keys))})
    run_due_jobs(queue="picks")

    assert set(Judgment.objects.values_list("document", flat=True)) <= kept
    assert campaign.documents.filter(text__startswith="right").count() == len(keys) - len(kept) > 0
    assert judge(assessor) == 6 * 8 - 2
    with pytest.raises(InputError, match="other text"):
        restore(campaign, role="documents")


def test_assessor_grades_a_former_gold_document_that_they_had_as_a_check(
    make_campaign, add_member, judge, track, write
):
    gold = "".join(f"1 0 {key} 1\n" for key in list(track.grades["1"])[:20])
    campaign = make_campaign(pool_depth=3, targets=[40], files={"gold": write("g.txt", gold)})
    assessor = add_member(campaign)
    judge(assessor)
    assert Judgment.objects.filter(role="check").exists()

    withdraw(campaign, role="gold")
    judge(assessor, 60)

    assert not states(campaign)["1"].unjudged.any()


def test_nothing_is_withdrawn_twice_or_under_a_running_import(campaign, write):
    batch = import_now(campaign, {"qrels": write("q.txt", "1 0 D1-1 1\n")})
    withdraw(campaign, batch=batch)
    with pytest.raises(InputError, match="none of those files counts"):
        withdraw(campaign, batch=batch)

    start_import(campaign, {"qrels": write("r.txt", "1 0 D1-1 1\n")})

    with pytest.raises(InputError, match="is under way"):
        restore(campaign, batch=batch)


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_unopened_topics_are_sampled_as_if_withdrawn_qrels_had_never_come(
    make_campaign, observe, write, strategy
):
    def list_samples(campaign):
        observe(campaign)
        return {key: state.sample for key, state in states(campaign).items()}

    unpooled = "".join(f"{t} 0 far-{n} 1\n" for t in range(1, 7) for n in range(20))
    design = {"strategy": strategy, "targets": [4]}
    campaign = make_campaign(files={"qrels": write("model.txt", unpooled)}, **design)
    before = list_samples(campaign)

    withdraw(campaign, role="qrels")

    assert list_samples(campaign) == list_samples(make_campaign("clean", **design)) != before
    restore(campaign, role="qrels")
    assert list_samples(campaign) == before


def test_withdrawn_run_leaves_the_samples_of_unopened_topics_only(
    make_campaign, add_member, judge, observe
):
    campaign = make_campaign(strategy="statap", targets=[4])
    judge(add_member(campaign), 1)

    withdraw_run(campaign, "r1", "Ann")
    observe(campaign)

    frames = campaign.topics.order_by("position").values_list("pool__sampled_rows", flat=True)
    assert list(frames) == [[0, 1, 2, 3]] + [[0, 2, 3]] * 5


def test_later_run_keeps_the_text_that_it_shared_with_a_withdrawn_import(campaign, observe, write):
    documents = write("new.tsv", "new\tIts text\n")
    first, later = (
        {"runs": write(f"{name}.txt", f"1 Q0 new 1 2 {name}\n"), "documents": documents}
        for name in "ab"
    )
    with undone():
        import_now(campaign, later)
        expected = observe(campaign)
    batch = import_now(campaign, first)
    import_now(campaign, later)
    both = observe(campaign)

    for _ in range(2):
        withdraw(campaign, batch=batch)
        assert observe(campaign) == expected
        restore(campaign, batch=batch)
        assert observe(campaign) == both


def test_topics_are_not_restored_under_a_run_that_has_no_ranking_for_them(campaign, write):
    withdraw_run(campaign, "r1", "Ann")
    runs = [write(f"r{n}.txt", f"9 Q0 D1-1 1 2 r{n}\n")[0] for n in (0, 2, 3)]
    batch = import_now(campaign, {"topics": write("t.tsv", "9\tnew\n"), "runs": runs})
    withdraw(campaign, batch=batch)
    restore_run(campaign, "r1", "Ann")

    with pytest.raises(InputError, match="run r1 has no ranking"):
        restore(campaign, batch=batch)
