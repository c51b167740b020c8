"""The topics' targets for weighted MAP: those that a file states, or else a guess."""

from collections.abc import Mapping

from qrelay.data.qrels import Qrels, QrelsKind, TopicTarget
from qrelay.errors import InputError
from qrelay.estimators.nist import list_valid_topics

# In the Million Query 2008 prels, each topic has at least 5/8 of its target, and all have 94%.
MIN_TOPIC_FILL, MIN_TOTAL_FILL = 5 / 8, 0.9
GUESS_NOTE = (
    "These prels state no targets, so wMAP rounds each topic's number of lines up to a power of "
    "two. For a qrelay campaign's own weighted MAP, score its graded-prels."
)


def find_targets(qrels: Qrels) -> Mapping[str, TopicTarget]:
    """Find each topic's target, or raise `InputError` if the judgments do not show them."""
    if qrels.targets:
        return qrels.targets
    if qrels.kind != QrelsKind.PRELS:
        raise InputError(
            f"wMAP needs each topic's target, and these {qrels.kind} state none. Export them "
            "again, or ask for AP if the campaign has a single target."
        )
    if not can_guess_targets(qrels):
        raise InputError(
            "wMAP needs each topic's target. These prels state none, and their topics do not have "
            "about 8, 16, 32... lines each. Export graded-prels, which state them, or ask for AP."
        )
    return {topic: TopicTarget(target) for topic, target in qrels.guess_targets().items()}


def can_guess_targets(prels: Qrels) -> bool:
    """Say whether the valid topics have about as many lines as their guessed targets."""
    guesses = prels.guess_targets()
    sizes = [(len(prels.grades[topic]), guesses[topic]) for topic in list_valid_topics(prels, 1)]
    total_lines, total_target = sum(n for n, _ in sizes), sum(target for _, target in sizes)
    return total_lines >= MIN_TOTAL_FILL * total_target and all(
        lines >= MIN_TOPIC_FILL * target for lines, target in sizes
    )
