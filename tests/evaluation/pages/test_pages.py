import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest

from evaluation.scores.estimates import estimate_campaign
from judging.imports.batches import import_now
from judging.models import Topic
from judging.topics.pools import store_machine_labels
from tests.support.track import write_run, write_track


def paths_of(campaign):
    topic = campaign.topics.order_by("position").first()
    return ["", "runs/", "runs/0/", "topics/", f"topics/{topic.pk}/", "reliability/", "planning/"]


def check_every_page_and_download(visitor, campaign):
    downloads = 0
    for path in paths_of(campaign):
        page = visitor.read(path)
        assert not re.search(r"\b(nan|inf|None)\b", page), path
        for query in re.findall(r'href="(\?[^"]*download=[^"]*)"', page):
            response = visitor.client.get(visitor.root + path + unescape(query))
            assert "attachment" in response["Content-Disposition"]
            assert not re.search(r"\b(nan|inf|None|np\.)\b", response.text), query
            if "svg" in response["Content-Type"]:
                ElementTree.fromstring(response.content)
            downloads += 1
    return downloads


@pytest.mark.parametrize("strategy", ["million-query", "adaptive"])
@pytest.mark.parametrize(
    ("topics", "runs", "judgments", "grades", "says"),
    [
        (3, 3, 0, None, "Nothing has been judged"),
        (3, 3, 1, None, "1 topic with at least one judgment"),
        (3, 1, None, None, "until a second run is added"),
        (3, 2, None, None, "3 topics with at least one judgment"),
        (1, 3, None, None, "At least two topics are needed"),
        (3, 3, None, {}, "No relevant document was found"),
    ],
)
def test_the_smallest_campaigns_have_sane_pages(
    strategy,
    topics,
    runs,
    judgments,
    grades,
    says,
    make_campaign,
    add_member,
    judge,
    visit,
    tmp_path,
):
    track = write_track(tmp_path, topics=topics, runs=runs, documents=15, depth=10)
    campaign = make_campaign(track=track, strategy=strategy, targets=[4])
    judge(add_member(campaign), judgments, track.grades if grades is None else grades)
    visitor = visit(campaign)

    assert says in visitor.read()
    assert check_every_page_and_download(visitor, campaign)


def test_a_full_campaign_fills_every_page(make_campaign, add_member, judge, visit, tmp_path):
    track = write_track(tmp_path, topics=12, runs=14, documents=20, depth=15)
    campaign = make_campaign(track=track, strategy="million-query", targets=[4, 8])
    for topic in campaign.topics.all():
        Topic.objects.filter(pk=topic.pk).update(categories={"half": "ab"[topic.pk % 2]})
        store_machine_labels(topic, track.grades[topic.key])
    judge(add_member(campaign, "Robot", is_simulated=True), grades=track.grades)
    visitor = visit(campaign)

    assert "Runs by weighted MAP" in visitor.read()
    assert "timings by Robot come from a program" in visitor.read()
    taus = re.findall(r"<span>tau (.*?)<", visitor.read())
    assert re.findall(r"Expected tau: <strong>(.*?)<", visitor.read("runs/")) == taus != []
    assert "area under the ROC curve is 1.00" in visitor.read("runs/")
    assert "tau by number of hours and by half" in visitor.read("reliability/")
    assert "own timings" in visitor.read("planning/")
    assert "measured on its 12 judged topics" in visitor.read("planning/")
    stability = visitor.rows("reliability/", "stability-of-ranking")
    assert [row["Category"] for row in stability] == ["All topics", "half: a", "half: b"]
    assert check_every_page_and_download(visitor, campaign) > 20


def test_planning_says_that_it_starts_from_published_figures(campaign, visit):
    page = visit(campaign).read("planning/")

    assert "published timings" in page
    assert "No allocation reaches the goal with the 6 topics" in page


def test_the_table_of_scores_holds_the_chosen_estimate(make_campaign, add_member, judge, visit):
    campaign = make_campaign(strategy="million-query")
    judge(add_member(campaign), 20)
    tables = {table.method: table.estimate for table in estimate_campaign(campaign).tables}

    rows = visit(campaign).rows("runs/", "scores", measure="P@10", estimator="model")

    shown = [float(row["P@10"]) for row in rows]
    assert shown == sorted(tables["P@10", "model"].value, reverse=True)
    for row in rows:
        run = int(row["Run"][1:])
        assert float(row["MAP"]) == tables["MAP", "model"].value[run]
        assert float(row["95% interval (lower bound)"]) == tables["P@10", "model"].low[run]
        assert float(row["95% interval (upper bound)"]) == tables["P@10", "model"].high[run]


def test_a_late_run_is_marked_with_its_unjudged_share(
    campaign, add_member, judge, visit, refresh, track, tmp_path
):
    judge(add_member(campaign), 8)
    visitor = visit(campaign)
    topic = campaign.topics.get(finished_at__isnull=False)
    judged = set(topic.judgments.values_list("document", flat=True))
    ranked = [min(judged), *sorted(track.grades[topic.key].keys() - judged)[:3]]
    late = tmp_path / "late"
    late.write_text("".join(f"{topic} Q0 {d} {n} {-n} fresh\n" for n, d in enumerate(ranked, 1)))
    import_now(campaign, {"runs": [late]})
    assert "has not been scored yet" in visitor.read("runs/4/")

    refresh()

    assert 'fresh</a> <span class="badge warning">late' in visitor.read("runs/")
    [row] = [row for row in visitor.rows("runs/", "scores") if row["Run"] == "fresh"]
    assert float(row["Unjudged in top 10"]) == 0.75
    assert "underestimates them" in visitor.read("runs/", estimator="judged")


def test_names_stay_text_in_pages_plots_and_spreadsheets(
    make_campaign, add_member, judge, visit, track, tmp_path
):
    rng = np.random.default_rng(0)
    odd = write_run(tmp_path / "odd", "=<b>&1", track.grades, noise=1, depth=9, rng=rng)
    campaign = make_campaign(files={"runs": [odd, *track.runs]})
    judge(add_member(campaign), 10)
    visitor = visit(campaign)

    assert "<b>" not in visitor.read("runs/")
    assert not any(row["Run"].startswith("=") for row in visitor.rows("runs/", "scores"))
    plot = ElementTree.fromstring(visitor.get(download="ranking").content)
    assert "=<b>&1" in "".join(plot.itertext())


def test_topics_are_sorted_found_and_paged(campaign, visit):
    Topic.objects.bulk_create(
        Topic(campaign=campaign, key=f"x{n}", query=f"extra {n}", hardness=9 + n)
        for n in range(150)
    )
    visitor = visit(campaign)

    assert "extra 149" in visitor.read("topics/", order="hardest")
    assert "extra 149" not in visitor.read("topics/", order="easiest")
    assert "101 to 156 of 156" in visitor.read("topics/", order="easiest", table="topics", page=2)
    assert len(visitor.rows("topics/", "topics")) == 156
    assert [row["Topic"] for row in visitor.rows("topics/", "topics", search="Kelp")] == ["2"]
    assert "1 to 100" in visitor.read("topics/", order="?", table="topics", page="x")


def test_only_the_campaigns_organisers_get_in(campaign, make_campaign, add_member, visit, client):
    other = make_campaign("other")
    visitor = visit(campaign)
    assert visitor.get(f"topics/{other.topics.first().pk}/").status_code == 404

    for outsider in (add_member(campaign), add_member(other, role="organiser")):
        client.force_login(outsider.user)
        for path in [*paths_of(campaign), "freshness/estimates/"]:
            assert visitor.get(path).status_code == 404
        for path in ("runs/top-up/", "runs/cutoff/", "topics/select/"):
            assert client.post(visitor.root + path).status_code == 404


def test_a_runs_page_fits_its_scores_or_says_why_not(
    make_campaign, add_member, judge, visit, tmp_path
):
    track = write_track(tmp_path, topics=2, runs=1, documents=60, depth=60)
    flat = tmp_path / "flat"
    flat.write_text("".join(f"1 Q0 {document} 1 5 flat\n" for document in track.grades["1"]))
    campaign = make_campaign(track=track, files={"runs": [*track.runs, flat]})
    judge(add_member(campaign), grades=track.grades)
    visitor = visit(campaign)
    fitted, unfitted = (f"runs/{campaign.runs.get(name=name).position}/" for name in ("r0", "flat"))

    assert "Inferred precision and recall on topic 2" in visitor.read(fitted, topic="02")
    assert "no such topic" in visitor.read(fitted, topic="3")
    assert "No distribution can be fitted" in visitor.read(unfitted, topic="1")


def test_statap_shows_no_ap_for_a_sample_with_nothing_relevant(
    make_campaign, add_member, judge, visit, track
):
    campaign = make_campaign(strategy="statap")
    first, second, empty_topic = campaign.topics.order_by("position")[:3]
    relevant = {topic.key: dict.fromkeys(track.grades[topic.key], 1) for topic in (first, second)}
    judge(add_member(campaign), 24, relevant)
    visitor = visit(campaign)

    by_topic = {row["Topic"]: row["AP"] for row in visitor.rows("runs/0/", "by-topic")}
    assert [key for key, score in by_topic.items() if not score] == [empty_topic.key]
    assert {row["AP"] for row in visitor.rows(f"topics/{empty_topic.pk}/", "scores")} == {""}
    assert visitor.rows("reliability/", "variance")[0]["Judged topics"] == "2"


@pytest.mark.parametrize(("strategy", "called"), [("adaptive", "95%"), ("depth", "rough")])
def test_intervals_are_called_95_percent_only_where_they_held_in_replays(
    strategy, called, make_campaign, add_member, judge, visit
):
    campaign = make_campaign(strategy=strategy)
    judge(add_member(campaign), 4)

    assert f"Bars are {called} intervals" in visit(campaign).read("runs/")
