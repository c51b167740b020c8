from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.qrels import UNJUDGED
from qrelay.relevance import fit_relevance, machine_agreement
from qrelay.relevance.features import Features, list_priors
from tests.support.sampling import invent_topic

TRUTHS = [invent_topic(seed) for seed in range(20)]


def hide(truth, every=3, **fields):
    shown = np.arange(len(truth.pool)) % every == 0
    return replace(truth, grades=np.where(shown, truth.grades, UNJUDGED), **fields)


def squared_error(label):
    topics = [hide(truth, machine_labels=label(truth)) for truth in TRUTHS]
    found = np.concatenate([each.relevant for each in fit_relevance(topics).probabilities])
    return np.mean((found - np.concatenate([truth.relevant for truth in TRUTHS])) ** 2)


def test_fit_and_draws_agree_with_rejection_sampling():
    given, rng = [2, 1, 0], np.random.default_rng(0)
    truth = invent_topic(0, runs=3, documents=10, length=8)
    size = len(truth.pool)
    topic = replace(truth, grades=np.array(given + [UNJUDGED] * (size - 3), np.int16))
    model = fit_relevance([topic])
    features, (mean, sd, _) = Features.of(topic, model.layout), list_priors(model.layout)
    weights = rng.normal(mean, sd, (400_000, len(mean)))
    random = rng.standard_normal((len(weights), features.random.shape[1]), np.float32)
    latent = weights @ features.fixed.T + random @ features.random.T
    noisy = latent[:, :size] + rng.normal(size=(len(weights), size))
    grades = (noisy > latent[:, [size]]) * (1 + (noisy > latent[:, [size + 1]]))
    kept = (grades[:, :3] == given).all(axis=1)

    drawn = next(model.posteriors()).draw_grades(5000, seed=0)

    assert model.weights.mean == pytest.approx(weights[kept].mean(axis=0), abs=0.1)
    assert model.weights.covariance == pytest.approx(np.cov(weights[kept].T), abs=0.15)
    assert drawn.mean(axis=0) == pytest.approx(grades[kept].mean(axis=0), abs=0.08)
    assert drawn.sum(axis=1).std() == pytest.approx(grades[kept].sum(axis=1).std(), rel=0.1)


def test_draws_depend_on_the_seed_and_not_on_the_order_of_topics():
    topics = [hide(truth) for truth in TRUTHS[:3]]
    first, *_ = fit_relevance(topics).posteriors()
    *_, again = fit_relevance(topics[::-1]).posteriors()

    assert (first.draw_grades(20, seed=1) == again.draw_grades(20, seed=1)).all()
    assert (first.draw_grades(20, seed=1) != first.draw_grades(20, seed=2)).any()


def test_draws_of_different_topics_share_the_campaigns_weights():
    blanks = [replace(t, grades=np.full_like(t.grades, UNJUDGED)) for t in TRUTHS[:2]]

    totals = [p.draw_grades(500, seed=0).sum(axis=1) for p in fit_relevance(blanks).posteriors()]

    assert np.corrcoef(totals)[0, 1] > 0.3


@pytest.mark.parametrize("min_grade", [1, 2, 3])
def test_probabilities_fall_with_the_grade_and_are_certain_where_judged(min_grade):
    topics = [hide(truth, min_grade=min_grade) for truth in TRUTHS]

    for topic, probabilities in zip(topics, fit_relevance(topics).probabilities, strict=True):
        assert (np.diff(probabilities.at_least) <= 0).all()
        assert (probabilities.at_least.sum(axis=1) == topic.grades)[topic.judged].all()
        assert (probabilities.relevant == topic.relevant)[topic.judged].all()
        assert (np.abs(probabilities.relevant - 0.5) < 0.5)[~topic.judged].all()


def test_grade_that_nobody_gives_has_no_probability_of_its_own():
    topics = [hide(replace(truth, grades=2 * truth.grades)) for truth in TRUTHS]

    at_least = fit_relevance(topics).probabilities[0].at_least

    assert (at_least[:, 2] == at_least[:, 3]).all()


def test_cannot_judge_is_no_evidence():
    topic = hide(TRUTHS[0])
    refused = replace(topic, unjudgeable=tuple(np.flatnonzero(~topic.judged)))

    assert fit_relevance([refused]).probabilities[0].at_least == pytest.approx(
        fit_relevance([topic]).probabilities[0].at_least
    )


def test_good_machine_labels_help_on_any_scale_and_reversed():
    def label(truth):
        return truth.grades + np.random.default_rng(99).normal(0, 0.4, len(truth.pool))

    assert squared_error(label) < 0.6 * squared_error(lambda truth: None)
    assert squared_error(lambda truth: 7 - 1e6 * label(truth)) == pytest.approx(
        squared_error(label), rel=1e-3
    )


@pytest.mark.parametrize(
    "draw", [np.random.default_rng(99).random, np.ones, lambda n: [np.nan] * n]
)
def test_useless_machine_labels_cost_next_to_nothing(draw):
    with_labels = squared_error(lambda truth: np.array(draw(len(truth.pool))))

    assert with_labels < 1.03 * squared_error(lambda truth: None)


def test_agreement_counts_only_documents_with_both_a_label_and_a_grade():
    grades = np.array([0, 0, 1, 2, 0, UNJUDGED, 1])
    labels = np.array([0, 1, 1, 3, 0, 3, np.nan])

    agreement = machine_agreement([replace(TRUTHS[0], grades=grades, machine_labels=labels)])

    assert (agreement.compared, agreement.auc) == (5, pytest.approx(5.5 / 6))
    assert agreement.bands == ((0, 0, 2, 0, 0), (1, 1, 2, 1, 0.5), (3, 3, 1, 1, 2))


def test_scores_are_put_in_a_few_bands():
    topics = [replace(t, machine_labels=np.linspace(0, 1, len(t.pool))) for t in TRUTHS]

    agreement = machine_agreement(topics)

    assert len(agreement.bands) == 6
    assert sum(band.judged for band in agreement.bands) == agreement.compared


def test_no_agreement_without_labels():
    assert machine_agreement(TRUTHS) is None
