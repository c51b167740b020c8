from qrelay.baselines.suggestions import AssociationRules, split_sessions
from qrelay.formats.tables.query_logs import LogLine


def anchors(*pages):
    return [LogLine(str(page), text) for page, texts in enumerate(pages) for text in texts]


def test_confidence_is_the_share_of_the_querys_sessions_that_contain_the_suggestion():
    log = anchors(*[["The Jaguar", "big cats"]] * 3, ["jaguar price", "cars"], ["big cats", "lion"])

    assert AssociationRules(log).suggest("jaguar") == {"big cats": 3 / 4}


def test_repeats_within_a_session_add_no_support():
    log = anchors(["jaguar", "cats", "Cats", "the cats"], ["jaguar", "cats"])

    assert AssociationRules(log).suggest("jaguar") == {}


def test_only_shared_suggestions_are_kept_best_first():
    log = anchors(
        *[["jaguar", "zoo", "cars"]] * 3,
        *[["leopard", "zoo", "snow"]] * 3,
        *[["jaguar", "leopard", "cats"]] * 4,
    )

    assert AssociationRules(log).suggest_for_both("jaguar", "leopard") == ["cats", "zoo"]
    assert AssociationRules(log).suggest_for_both("jaguar", "leopard", limit=1) == ["cats"]


def test_stop_words_alone_suggest_nothing_and_are_never_suggested():
    rules = AssociationRules(anchors(*[["jaguar", "this"]] * 3))

    assert rules.suggest("jaguar") == rules.suggest("this") == {}


def test_a_session_is_ten_minutes_of_one_user_in_any_order_of_lines():
    log = [
        LogLine("u", "c", 601),
        LogLine("v", "x", 5),
        LogLine("u", "a", 0),
        LogLine("u", "b", 600),
    ]

    assert list(split_sessions(log)) == [{"a", "b"}, {"c"}, {"x"}]


def test_a_session_of_over_ten_queries_is_dropped():
    assert list(split_sessions(LogLine("robot", str(n), n) for n in range(11))) == []
