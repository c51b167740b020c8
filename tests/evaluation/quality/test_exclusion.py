from tests.support.forms import find_form


def test_excluding_asks_first_and_a_second_organiser_is_told_it_was_done(
    campaign, add_member, judge, organise
):
    ana, organiser = add_member(campaign, "Ana"), organise(campaign)
    judge(ana, 11)
    choice = find_form(organiser.get("quality"), "Exclude")

    question = choice.submit({"assessor": ana.pk})
    assert "11 judgments on 2 topics" in question.text
    assert "missing from the 2 topics" in question.text
    assert not campaign.members.filter(is_excluded=True).exists()

    assert "Excluded 11 judgments by Ana" in find_form(question, "Exclude").submit().text
    assert "already excluded" in organiser.post("exclude", assessor=ana.pk).text
    assert "Restored 11 judgments by Ana" in organiser.post("restore", assessor=ana.pk).text
    assert "is not excluded" in organiser.post("restore", assessor=ana.pk).text
    assert campaign.audit_entries.count() == 2


def test_excluding_only_second_opinions_promises_no_new_judging(
    make_campaign, add_member, judge, organise
):
    campaign = make_campaign(second_opinion_share=1)
    ana, ben = add_member(campaign, "Ana"), add_member(campaign, "Ben")
    judge(ana, 8)
    judge(ben, 8)

    question = find_form(organise(campaign).get("quality"), "Exclude").submit({"assessor": ben.pk})

    assert "8 judgments on 1 topic" in question.text
    assert "other assessors" not in question.text.lower()
