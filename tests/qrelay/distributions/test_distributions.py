import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from qrelay.data.runs import Run
from qrelay.distributions import BY_RANK, MODELS, calibrate_run, fit_scores
from qrelay.distributions.curve import PrecisionRecallCurve, fit_curves
from qrelay.distributions.densities import Gamma
from qrelay.distributions.mixture import fit_gamma_gaussians
from qrelay.distributions.scores import ScoredList
from qrelay.errors import InputError
from qrelay.formats import read_run
from qrelay_site.cli import main

ALL_MODELS = [BY_RANK, *MODELS]


def invent_scores(seed=0, peaks=(9,), size=100):
    """Scores and grades: 900 non-relevant from a gamma, and `size` relevant at each peak."""
    rng = np.random.default_rng(seed)
    scores = [*rng.gamma(2, 1, 900), *rng.normal(np.repeat(peaks, size), 1)]
    names = [f"d{number}" for number in range(len(scores))]
    return dict(zip(names, scores, strict=True)), {d: int(int(d[1:]) >= 900) for d in names}


def run_of(*lists):
    return Run.from_scores("run", {str(topic): scores for topic, scores in enumerate(lists)})


@pytest.mark.parametrize(
    ("r_precision", "alpha", "average_precision", "recall"),
    [
        (0.2, 15, 0.130495, 0.278594),
        (0.4, 1.25, 0.36774, 0.54356),
        (0.7, -0.816327, 0.757927, 0.875),
    ],
)
def test_precision_recall_curve(r_precision, alpha, average_precision, recall):
    curve, depths = PrecisionRecallCurve(10, r_precision), np.geomspace(1e-5, 1e7, 40001)

    assert curve.alpha == pytest.approx(alpha)
    assert curve.recall(np.array([10, 20])) == pytest.approx([r_precision, recall], abs=1e-6)
    found = 10 * curve.recall(depths)
    assert np.trapezoid(found / depths, found / 10) == pytest.approx(average_precision, abs=1e-5)
    assert np.trapezoid(curve.probability(depths), depths) == pytest.approx(found[-1], abs=1e-3)


def test_gamma_is_scipys_maximum_likelihood_fit():
    x = np.random.default_rng(0).gamma(2.5, 0.1, 300)
    weights = np.arange(300) % 3

    shape, _, scale = stats.gamma.fit(np.repeat(x, weights), floc=0)

    assert Gamma.fit(x, weights) == pytest.approx((shape, scale))
    assert Gamma(shape, scale).density(x) == pytest.approx(stats.gamma.pdf(x, shape, scale=scale))


@pytest.mark.parametrize("peaks", [(9,), (16, 8)])
def test_em_finds_the_gaussians_from_half_the_judgments(peaks):
    scores, grades = invent_scores(peaks=peaks)
    scored = ScoredList.of(run_of(scores).ranking("0"), dict(list(grades.items())[::2]), 1)

    fit = fit_gamma_gaussians(scored, *fit_curves([scored]))

    assert fit.relevant.means * scored.span + scored.scores[-1] == pytest.approx(peaks, abs=0.7)
    assert fit.relevant_share == pytest.approx(np.mean(list(grades.values())), abs=0.02)
    assert fit.not_relevant.shape == pytest.approx(2, abs=0.3)


def test_histogram_counts_every_document_and_the_fits_follow_the_judgments():
    scores, grades = invent_scores(peaks=(6,))
    del grades["d0"]

    score_fit = fit_scores(run_of(scores).ranking("0"), grades)

    assert [counts.sum() for counts in score_fit[1:4]] == [100, 899, 1]
    for fit in score_fit.fits.values():
        area = np.trapezoid(fit.relevant + fit.not_relevant, score_fit.scores)
        assert area / np.diff(score_fit.edges)[0] == pytest.approx(1000, rel=0.05)
        assert fit.recall[0] == 1
    fit = score_fit.fits["gamma-gaussians"]
    inferred = np.interp(score_fit.judged_recall, fit.recall[::-1], fit.precision[::-1])
    assert np.median(abs(inferred - score_fit.judged_precision)) < 0.05


@pytest.mark.parametrize("grade", [None, 0, 1])
def test_fit_is_finite_with_no_judgments_or_all_alike(grade):
    scores, _ = invent_scores()

    score_fit = fit_scores(
        run_of(scores).ranking("0"), {} if grade is None else dict.fromkeys(scores, grade)
    )

    assert all(np.isfinite(fit[1:]).all() for fit in score_fit.fits.values())


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ([3.0] * 50, "the same score for every document"),
        ([1, 2, 5], "fewer than 10 documents"),
        ([0, 1, 2] * 20, "fewer than 10 different scores"),
        (range(1000), "a function of the rank"),
        (np.round(1 / np.arange(1, 101), 3), "a function of the rank"),
    ],
)
def test_scores_with_no_distribution_are_not_fitted_and_are_calibrated_by_rank(scores, reason):
    run = run_of({f"d{number}": score for number, score in enumerate(scores)})

    with pytest.raises(InputError, match=reason):
        fit_scores(run.ranking("0"), {})
    calibrated = calibrate_run(run, {}, model="gamma-gaussians")

    assert reason in calibrated.notes[0]
    assert calibrated.scores == pytest.approx(calibrate_run(run, {}).scores)


@pytest.mark.parametrize("model", ALL_MODELS)
def test_probabilities_keep_the_order_and_add_up_to_the_relevant_documents(model):
    scores, grades = invent_scores(peaks=(6,))
    run = run_of({document: round(score, 1) for document, score in scores.items()})

    probabilities = calibrate_run(run, {"0": grades}, model=model).scores

    assert (
        np.sign(np.diff(probabilities.astype(np.float32))) == np.sign(np.diff(run.scores))
    ).all()
    assert 0 < probabilities.min() < probabilities.max() < 1
    assert probabilities.sum() == pytest.approx(100, rel=0.25)


@pytest.mark.parametrize("model", ALL_MODELS)
def test_sign_and_unit_of_the_scores_do_not_matter(model):
    scores, grades = invent_scores()
    negative = {document: score / 50 - 7 for document, score in scores.items()}

    first, second = (
        calibrate_run(run_of(s), {"0": grades}, model=model) for s in (scores, negative)
    )

    assert second.scores == pytest.approx(first.scores, abs=1e-6)


def test_topic_with_no_judgments_borrows_from_the_others():
    lists, grades = zip(*(invent_scores(seed, size=300) for seed in range(21)), strict=True)
    run = run_of(*lists)

    calibrated = calibrate_run(run, {str(topic): grades[topic] for topic in range(20)})

    assert calibrate_run(run, {}).ranking("20").scores.sum() < 30
    assert calibrated.ranking("20").scores.sum() > 150


def test_command_writes_a_run_and_refuses_judgments_of_other_documents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scores, grades = invent_scores()
    (tmp_path / "run").write_text("".join(f"1 Q0 {d} 0 {s} mine\n" for d, s in scores.items()))
    (tmp_path / "qrels").write_text("".join(f"1 0 {d} {g}\n" for d, g in grades.items()))
    (tmp_path / "other").write_text("2 0 d1 1\n")

    CliRunner().invoke(main, ["calibrate", "run", "--qrels", "qrels", "-o", "out"])
    refused = CliRunner().invoke(main, ["calibrate", "run", "--qrels", "other", "-o", "out"])

    written = read_run(tmp_path / "out").ranking("1")
    assert written.documents == read_run(tmp_path / "run").ranking("1").documents
    assert written.scores[0] > 0.9 > 0.01 > written.scores[-1]
    assert "name none of the documents of run mine" in refused.stderr
