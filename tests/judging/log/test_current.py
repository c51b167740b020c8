from judging.log.current import CurrentJudgments, LogEntry


def entry(document, grade, role="first", assessor=1, answer=None):
    answer = answer or ("cannot" if grade is None else "grade")
    return LogEntry(1, document, assessor, role, answer, grade, None, [])


def grades(*log, **options):
    return {key: entry.grade for key, entry in CurrentJudgments(log).official(**options).items()}


def test_latest_answer_stands_and_an_undo_removes_it():
    log = entry("a", 1), entry("b", 1), entry("a", 3), entry("b", None, answer="undo")

    assert grades(*log) == {"a": 3}


def test_ruling_beats_the_first_opinion_which_beats_the_second_and_imports():
    others = entry("a", 1), entry("a", 2, "second", 2), entry("a", 0, "imported", None)

    assert grades(*others) == {"a": 1}
    assert grades(*others, trusted="second") == {"a": 2}
    assert grades(entry("a", 3, "ruling", 3), *others) == {"a": 3}


def test_any_grade_beats_cannot_judge():
    assert grades(entry("a", None), entry("a", 2, "second", 2)) == {"a": 2}


def test_answers_to_gold_documents_never_count():
    assert grades(entry("a", 3, "check")) == {}
