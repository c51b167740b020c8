from judging.models import Judgment
from tests.support.forms import find_form


def test_an_adjudication_made_meanwhile_is_shown_before_it_is_replaced(double_judged, organise):
    organiser, opinion = organise(double_judged), Judgment.objects.first()
    pages = [organiser.get("adjudicate", opinion.topic_id, document=opinion.document) for _ in "ab"]
    first, second = (find_form(page, "Save the grade") for page in pages)
    grades = (
        Judgment.objects.filter(role=Judgment.Role.ADJUDICATION).order_by("pk").values_list("grade")
    )
    first.submit({"grade": 0})

    refusal = second.submit({"grade": 3, "note": "Clear"})
    assert refusal.text.count("Somebody changed this") == 1
    assert list(grades.all()) == [(0,)]

    find_form(refusal, "Save the grade").submit()
    assert list(grades.all()) == [(0,), (3,)]
