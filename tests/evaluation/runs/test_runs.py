import pytest

from evaluation.scores.estimates import estimate_campaign
from judging.imports.immediate import import_now
from tests.support.track import write_track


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


@pytest.mark.parametrize("strategy", ["adaptive", "depth"])
def test_intervals_are_called_95_percent(strategy, make_campaign, add_member, judge, visit):
    campaign = make_campaign(strategy=strategy)
    judge(add_member(campaign), 4)

    assert "Bars are 95% intervals" in visit(campaign).read("runs/")


def test_statap_gives_only_map_unless_it_is_asked_for_more(make_campaign, add_member, judge, visit):
    campaign = make_campaign(strategy="million-query", targets=[4])
    judge(add_member(campaign), 20)
    tables = {table.method: table.estimate for table in estimate_campaign(campaign).tables}
    visitor = visit(campaign)

    def shows(measure, source, /, **query):
        shown = {r["Run"]: float(r[measure]) for r in visitor.rows("runs/", "scores", **query)}
        return shown == {f"r{run}": v for run, v in enumerate(tables[measure, source].value)}

    assert shows("MAP", "statap")
    for measure in ("P@10", "nDCG@10"):
        assert [by for name, by in tables if name == measure] == ["model", "statap"]
        assert shows(measure, "model")
        assert shows(measure, "model", measure=measure)
        assert shows(measure, "model", estimator="statap")
        assert shows(measure, "statap", measure=measure, estimator="statap")
    for page in ("runs/", "runs/0/"):
        by_map = visitor.read(page, estimator="statap")
        assert "P@10 and nDCG@10 are the relevance model" in by_map
        assert 'href="?measure=P%4010"' in by_map
        assert "the estimate above 1" in visitor.read(page, measure="P@10", estimator="statap")
