"""Ask for the judgment that says most about the pairs of runs that could still swap."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from qrelay.estimators.expected import Floats, expect_ap
from qrelay.estimators.model import estimate_from
from qrelay.evidence import Evidence
from qrelay.relevance.features import Scales
from qrelay.relevance.model import Campaign, condition, fit_relevance
from qrelay.strategies.seeds import topic_rng
from qrelay.strategies.strategy import Lessons, Strategy


class Adaptive(Strategy):
    summary = "Learns from every judgment, and asks for the one that best separates close runs."
    estimators = ("model",)
    reacts = True

    def learn(self, topics: Sequence[Evidence]) -> Lessons:
        model = fit_relevance(topics)
        estimate = estimate_from(model)
        return {
            **model.campaign.scales._asdict(),
            "weights": model.campaign.weights,
            "weight_covariance": model.campaign.weight_covariance,
            "stakes": _stakes(estimate.value, estimate.covariance),
        }

    def pick(self, topic: Evidence, lessons: Lessons, *, seed: int, count: int = 1) -> list[int]:
        count = min(count, topic.remaining, int(topic.askable.sum()))
        if not count:
            return []
        step = len(topic.asked)
        noise = topic_rng(seed, topic.topic, step).gumbel(size=len(topic.pool))
        merit = np.log(value_documents(topic, lessons) + 1e-300) + 0.3 * min(step / 32, 1) * noise
        return np.argsort(np.where(topic.askable, -merit, np.inf))[:count].tolist()


def value_documents(topic: Evidence, lessons: Lessons) -> Floats:
    scales = Scales(lessons["run_weights"], lessons["label_scale"])
    campaign = Campaign(scales, lessons["weights"], lessons["weight_covariance"], np.zeros(1))
    binary = replace(
        topic, grades=np.where(topic.judged, topic.relevant, topic.grades), min_grade=1
    )
    posterior = condition(binary, campaign)
    chance, slope = posterior.chances.relevant, posterior.slopes[:, 0]
    influence = expect_ap(topic.pool.ranks[: len(scales.run_weights)], chance).influence
    variance = chance * (1 - chance)
    revealed = influence * variance + 0.5 * posterior.covary(influence * slope) * slope
    return ((lessons["stakes"] @ revealed) * revealed).sum(0) / (variance + 1e-12) * topic.askable


def allocate_top_up(topics: Sequence[Evidence], count: int) -> list[int]:
    """How many of `count` further judgments each topic should get."""
    lessons = Adaptive().learn(topics)
    values = [np.sort(value_documents(t, lessons)[t.askable])[::-1][:count] for t in topics]
    owners = np.repeat(np.arange(len(topics)), [len(value) for value in values])
    best = np.argsort(-np.concatenate(values))[:count]
    return np.bincount(owners[best], minlength=len(topics)).tolist()


def _stakes(scores: Floats, covariance: Floats) -> Floats:
    size = len(scores)
    variance = covariance.diagonal()
    spread = np.sqrt(np.maximum(variance[:, None] + variance - 2 * covariance, 0)) + 1e-4
    closeness = np.exp(-0.5 * ((scores[:, None] - scores) / spread) ** 2) / spread
    np.fill_diagonal(closeness, 0)
    pairs = np.diag(closeness.sum(1)) - closeness
    return 0.9 * pairs / max(pairs.trace(), 1e-12) + (0.1 * np.eye(size) + 0.17 / size) / size
