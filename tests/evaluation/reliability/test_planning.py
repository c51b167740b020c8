import pytest


def test_planning_says_that_it_starts_from_published_figures(campaign, visit):
    page = visit(campaign).read("planning/")

    assert "published timings" in page
    assert "No allocation reaches the goal with the 6 topics" in page


def test_a_plan_takes_another_campaigns_topics_pace_rate_and_goal(campaign, visit):
    visitor = visit(campaign)
    inputs = {"topics": 500, "pace": 30, "overhead": 60, "rate": 40, "goal": 0.9}

    usual, rows = (visitor.rows("planning/", "allocations", **each) for each in ({}, inputs))

    for row in rows:
        hours = int(row["Topics"]) * (60 + 30 * int(row["Judgments per topic"])) / 3600
        assert (float(row["Hours"]), float(row["USD"])) == pytest.approx((hours, 40 * hours))
    assert int(rows[-1]["Topics"]) < 0.6 * int(usual[-1]["Topics"])
    page = visitor.read("planning/", **inputs)
    assert "No allocation" not in page
    assert "the pace that you entered" in page


@pytest.mark.parametrize("inputs", [{"goal": 1}, {"pace": "nan"}, {"topics": "many"}, {"rate": -1}])
def test_an_impossible_input_is_marked_and_not_used(campaign, visit, inputs):
    visitor = visit(campaign)

    assert visitor.get("planning/", **inputs).context["form"].errors.keys() == inputs.keys()
    assert visitor.rows("planning/", "allocations", **inputs) == visitor.rows(
        "planning/", "allocations"
    )
