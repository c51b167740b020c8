"""The priors of the relevance model, fitted to random samples of real judgments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.real_tracks import RealTrack
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState
from qrelay.parameters import Parameters, Prior
from qrelay.relevance import RelevanceModel, fit_relevance
from qrelay.relevance.features import Floats, dot_rows, list_priors, pair_labels_with_gains

# Runs, depth, and whether all that they retrieve is pooled.
SHAPES = ((40, 100, False), (40, 100, True), (12, 100, True), (5, 20, True), (2, 10, True))
TOPICS, JUDGMENTS = 20, 56
LEAST_SD = 0.03


# Topics with a sample of their judgments.
Campaign = list[TopicState]


def sample_campaigns(track: RealTrack, labels: str | None = None) -> Iterator[Campaign]:
    for seed, (runs, depth, wide) in enumerate(SHAPES):
        rng = np.random.default_rng(seed)
        # In a wide pool a missing label would give away that the track has no grade either.
        truths = track.lay_out(
            track.draw_runs(rng, runs),
            rng,
            wide=wide and not labels,
            labels=labels,
            depth=depth,
            topic_count=TOPICS,
        ).topics
        yield [_sample_judgments(truth, rng) for truth in truths]


def update_priors(campaigns: Sequence[Campaign], parameters: Parameters) -> Parameters:
    """Take a step towards the greatest marginal likelihood, by MacKay's (1992) updates."""
    models = [fit_relevance(campaign, parameters) for campaign in campaigns]
    priors = {name: prior for name, prior in parameters if isinstance(prior, Prior)}
    # A run's weight is its difference from the other runs, and so has a mean of 0.
    steps = _solve_mean_steps(models, [name for name in priors if name != "run"])
    by_campaign, by_topic = _compare_campaign_weights(models), _compare_topic_weights(models)
    updated = {
        name: Prior(
            mean=prior.mean + steps.get(name, 0),
            campaign_sd=max(prior.campaign_sd * by_campaign[name], LEAST_SD),
            topic_sd=prior.topic_sd * by_topic[name],
        )
        for name, prior in priors.items()
    }
    return parameters.replace(**updated, kernel_sd=parameters.kernel_sd * by_topic["kernel"])


def update_label_priors(campaigns: Sequence[Campaign], parameters: Parameters) -> Parameters:
    """Take a step towards the weight, spread and correlation of these campaigns' labels."""
    models = [fit_relevance(campaign, parameters) for campaign in campaigns]
    pairs = [pair_labels_with_gains(campaign, parameters) for campaign in campaigns]
    return parameters.replace(
        label_weight=float(np.mean([model.weights.mean[0] for model in models])),
        label_topic_sd=parameters.label_topic_sd * _compare_topic_weights(models)["label"],
        label_correlation=float(np.mean([np.corrcoef(each)[0, 1] for each in pairs])),
    )


def measure_takeover(campaigns: Sequence[Campaign], parameters: Parameters) -> float:
    """Measure the share by which the runs' weights shrink once the labels are known."""
    unlabelled = [[replace(t, machine_labels=None) for t in campaign] for campaign in campaigns]
    norms = []
    for group in (campaigns, unlabelled):
        models = [fit_relevance(each, parameters.replace(label_takeover=0.0)) for each in group]
        weights = [m.weights.mean[np.equal(m.layout.columns, "run")] for m in models]
        norms.append(np.linalg.norm(np.concatenate(weights)))
    return float(1 - norms[0] / norms[1])


def measure_log_loss(campaign: Campaign, parameters: Parameters) -> float:
    """Measure the leave-one-out log loss of the judgments, summed over them."""
    model = fit_relevance(campaign, parameters)
    return -float(sum(sites.cross_validate(model.weights).sum() for sites in model.sites))


def _sample_judgments(truth: TopicState, rng: np.random.Generator) -> TopicState:
    """Keep a sample that favours the documents on which scores depend: high in many runs."""
    gains = (truth.pool.ranks > 0) / (truth.pool.ranks + 2.0)
    keys = rng.exponential(size=len(truth.pool)) / (np.sqrt(gains.sum(axis=0)) * gains.max(axis=0))
    return replace(
        truth, grades=np.where(keys.argsort().argsort() < JUDGMENTS, truth.grades, UNJUDGED)
    )


def _solve_mean_steps(models: Sequence[RelevanceModel], names: list[str]) -> dict[str, float]:
    """Compute a Newton step for the prior means."""
    hessian, gradient = 0.1 * np.eye(len(names)), np.zeros(len(names))
    for model in models:
        mean, sd, _ = list_priors(model.layout)
        design = np.equal.outer(model.layout.columns, names) / sd[:, None] ** 2
        hessian += design.T @ (np.diag(sd**2) - model.weights.covariance) @ design
        gradient += design.T @ (model.weights.mean - mean)
    return dict(zip(names, np.linalg.solve(hessian, gradient).tolist(), strict=True))


def _compare_campaign_weights(models: Sequence[RelevanceModel]) -> dict[str, float]:
    rows = []
    for model in models:
        mean, sd, _ = list_priors(model.layout)
        learnt = 1 - model.weights.covariance.diagonal() / sd**2
        rows.append((model.layout.columns, (model.weights.mean - mean) / sd, learnt))
    return _compare_with_prior(rows)


def _compare_topic_weights(models: Sequence[RelevanceModel]) -> dict[str, float]:
    rows = []
    for model in models:
        for sites in model.sites:
            basis, mean, jacobian, reduction = sites.condition(model.weights.mean)
            reduction = reduction - jacobian @ model.weights.covariance @ jacobian.T
            names = model.layout.columns + ["kernel"] * (len(basis) - len(model.weights.mean))
            rows.append((names, basis @ mean, dot_rows(basis @ reduction, basis)))
    return _compare_with_prior(rows)


def _compare_with_prior(rows: Sequence[tuple[list[str], Floats, Floats]]) -> dict[str, float]:
    """Compute the factor for each prior sd, from standardised posterior means.

    Under the prior, a posterior mean's expected square is the variance that the data removed.
    """
    totals: dict[str, Floats] = defaultdict(lambda: np.full(2, 1e-9))
    for names, means, learnt in rows:
        for name, pair in zip(names, np.column_stack([means**2, learnt]), strict=True):
            totals[name] += pair
    # A power above 1/2 speeds up convergence.
    return {name: float((found / expected) ** 0.7) for name, (found, expected) in totals.items()}
