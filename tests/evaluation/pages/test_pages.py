import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest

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
