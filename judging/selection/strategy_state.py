"""Computing and storing a strategy's state, which it learns from the whole campaign."""

import io

import numpy as np
from django.db.models import Exists, OuterRef

from judging.kinds.measures import find_ad_hoc_measure
from judging.log.topic_states import load_topic_states
from judging.models import Campaign, Judgment, Topic
from qrelay.strategies import STRATEGIES
from qrelay.strategies.schedule import state_is_stale
from qrelay.strategies.strategy import Strategy, StrategyState

# More topics than this hardly change the fit, and only slow it.
MAX_TOPICS = 500
MIN_TOPICS = 50


def load_strategy_state(campaign: Campaign, strategy: str) -> StrategyState:
    if not learns(strategy):
        return {}
    stored = campaign.strategy_states.filter(strategy=strategy).first()
    if stored is None:
        return learn(campaign, strategy)
    return dict(np.load(io.BytesIO(stored.arrays)))


def stale_strategies(campaign: Campaign) -> list[str]:
    return [
        strategy
        for strategy, count in campaign.strategy_states.values_list("strategy", "judgment_count")
        if state_is_stale(count, count_judgments(campaign))
    ]


def learn(campaign: Campaign, strategy: str) -> StrategyState:
    judgment_count = count_judgments(campaign)
    topics = campaign.topics.filter(pk__in=choose_training_topics(campaign)).order_by("position")
    strategy_state = STRATEGIES[strategy].learn(
        [topic for _, topic in load_topic_states(campaign, topics)], find_ad_hoc_measure(campaign)
    )
    arrays = io.BytesIO()
    np.savez(arrays, allow_pickle=False, **strategy_state)
    campaign.strategy_states.update_or_create(
        strategy=strategy, defaults={"arrays": arrays.getvalue(), "judgment_count": judgment_count}
    )
    return strategy_state


def learns(strategy: str) -> bool:
    return type(STRATEGIES[strategy]).learn is not Strategy.learn


def count_judgments(campaign: Campaign) -> int:
    return Judgment.objects.filter(topic__campaign=campaign).count()


def choose_training_topics(campaign: Campaign) -> list[int]:
    """Choose the judged topics and, while those are few, others that show how alike runs are."""
    topics = Topic.objects.filter(campaign=campaign).order_by("position")
    keys = topics.values_list("pk", flat=True)
    is_started = Exists(Judgment.objects.filter(topic=OuterRef("pk")))
    judged = list(keys.filter(is_started)[:MAX_TOPICS])
    return judged + list(keys.exclude(is_started)[: max(0, MIN_TOPICS - len(judged))])
