"""The relevance model of a campaign, which predicts the grade of each unjudged document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.parameters import DEFAULT_PARAMETERS, Parameters
from qrelay.relevance.features import Features, Layout
from qrelay.relevance.posterior import TopicPosterior
from qrelay.relevance.propagation import Sites, WeightPosterior, propagate

SWEEPS = 5


@dataclass(frozen=True, eq=False)
class RelevanceModel:
    """The model fitted to a campaign's judgments."""

    topics: Sequence[TopicState]
    layout: Layout
    weights: WeightPosterior
    # For each topic.
    sites: list[Sites]

    @property
    def parameters(self) -> Parameters:
        return self.layout.parameters

    def posteriors(self) -> Iterator[TopicPosterior]:
        """Yield the topics' posteriors one at a time, since each is far larger than its pool."""
        for topic, sites in zip(self.topics, self.sites, strict=True):
            features = Features.of(topic, self.layout)
            yield TopicPosterior(topic, self.layout, features, sites, self.weights)

    @cached_property
    def probabilities(self) -> list[Probabilities]:
        return [posterior.probabilities for posterior in self.posteriors()]


def fit_relevance(
    topics: Sequence[TopicState], parameters: Parameters = DEFAULT_PARAMETERS
) -> RelevanceModel:
    """Fit the model to topics of the same runs, however their judgments were picked."""
    model = fit_with_layout(topics, Layout.of(topics, parameters))
    # Empirical Bayes: the weight that any labels earn in one fit sets the priors of a second.
    reliability = min(abs(float(model.weights.mean[0])) / parameters.label_weight, 1.0)
    if reliability == model.layout.label_reliability:
        return model
    return fit_with_layout(topics, model.layout._replace(label_reliability=reliability))


def fit_with_layout(topics: Sequence[TopicState], layout: Layout) -> RelevanceModel:
    sites = [Sites(Features.of(topic, layout), topic.grades, layout) for topic in topics]
    return RelevanceModel(topics, layout, propagate(sites, layout, SWEEPS), sites)
