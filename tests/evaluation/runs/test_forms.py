from django.db.models import Sum


def test_a_top_up_adds_to_the_targets_of_finished_topics(
    campaign, add_member, judge, visit, refresh
):
    visitor = visit(campaign)
    assert "none is finished yet" in visitor.post("runs/top-up/", judgments=5)
    judge(add_member(campaign), 16)

    visitor.post("runs/top-up/", judgments=5)
    refresh()

    assert campaign.topics.aggregate(extra=Sum("top_up"))["extra"] == 5


def test_the_cutoff_changes_the_measures(campaign, add_member, judge, visit, refresh):
    judge(add_member(campaign), 8)
    visitor = visit(campaign)
    assert "greater than or equal to 1" in visitor.post("runs/cutoff/", cutoff=0)

    visitor.post("runs/cutoff/", cutoff=3)
    refresh()

    assert {"P@3", "nDCG@3", "Unjudged in top 3"} <= visitor.rows("runs/", "scores")[0].keys()


def test_a_top_up_must_fit_the_budget(make_campaign, add_member, judge, visit):
    campaign = make_campaign(budget=20)
    assert judge(add_member(campaign)) == 16
    visitor = visit(campaign)

    assert "no room" in visitor.post("runs/top-up/", judgments=5)
    assert "Requested a top-up of 4" in visitor.post("runs/top-up/", judgments=4)
    assert "no room" in visitor.post("runs/top-up/", judgments=1)
