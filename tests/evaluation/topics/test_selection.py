import pytest

from judging.assignments.dispatch import take_topic
from judging.selection.topic_subsets import select_topics
from tests.support.forms import find_form


def selected(campaign):
    return sorted(campaign.topics.filter(is_selected=True).values_list("hardness", flat=True))


@pytest.fixture
def graded(campaign):
    """Its topics have hardness 1 to 6."""
    for topic in campaign.topics.all():
        campaign.topics.filter(pk=topic.pk).update(hardness=int(topic.key))
    return campaign


@pytest.mark.parametrize(("rule", "chosen"), [("hardest", [5, 6]), ("easiest", [1, 2])])
def test_topics_are_selected_from_either_end(graded, rule, chosen):
    select_topics(graded, rule, 2)

    assert selected(graded) == chosen


def test_a_stratified_selection_takes_one_topic_from_each_stratum(graded):
    draws = set()
    for graded.seed in range(8):
        select_topics(graded, "stratified", 3)
        assert [(hardness + 1) // 2 for hardness in selected(graded)] == [1, 2, 3]
        draws.add(tuple(selected(graded)))
    assert len(draws) > 1


def test_a_selection_spares_topics_that_were_started_and_can_be_undone(
    graded, add_member, judge, visit
):
    assessor = add_member(graded)
    judge(assessor, 9)
    visitor = visit(graded)

    assert "Selected 0 topics" in visitor.post("topics/select/", rule="hardest", count=0)
    assert judge(assessor) == 7

    assert "Selected 4 topics" in visitor.post("topics/select/", rule="random", count=100)
    assert len(selected(graded)) == 6
    assert graded.audit_entries.filter(what__startswith="Selected").count() == 2


def test_a_selection_leaves_out_no_topic_that_is_shown_in_progress(
    make_campaign, track, tmp_path, add_member, visit
):
    qrels = tmp_path / "old.qrels"
    qrels.write_text("".join(f"{topic} 0 D{topic}-1 1\n" for topic in track.grades))
    campaign = make_campaign(files={"qrels": [qrels]})
    held = take_topic(add_member(campaign)).topic
    visitor = visit(campaign)

    def list_in(state):
        return [row["Topic"] for row in visitor.rows("topics/", "topics") if row["State"] == state]

    assert list_in("In progress") == [held.key]
    assert "and left out 5" in visitor.post("topics/select/", rule="random", count=0)
    assert list_in("In progress") == [held.key]
    assert len(list_in("Not selected")) == 5


def test_a_selection_with_every_topic_started_reports_no_success(
    make_campaign, add_member, judge, visit
):
    campaign = make_campaign(targets=[1])
    judge(add_member(campaign))

    page = visit(campaign).post("topics/select/", rule="random", count=3)

    assert "every topic has been started" in page
    assert not campaign.audit_entries.filter(what__startswith="Selected").exists()


def test_a_selection_returns_to_the_chosen_order(campaign, visit):
    form = find_form(visit(campaign).get("topics/", order="hardest"), "Select")

    assert form.submit({"count": 2}, follow=False).url.endswith("/topics/?order=hardest")
