"""A run's scores on one topic, and the distributions that fit them."""

import numpy as np

from evaluation.charts.chart import GREY, Axis, Chart, Series
from evaluation.pages.rendering import Context
from evaluation.results.dashboard import Dashboard
from judging.kinds import kind_of
from judging.log.graded import read_graded
from judging.models import Campaign, Run, Topic
from judging.topics.lookup import resolve_topic_ids
from judging.topics.pools import load_rankings
from qrelay.distributions import fit_scores
from qrelay.distributions.score_fit import ScoreFit
from qrelay.errors import InputError

RELEVANT, NOT_RELEVANT = 0, 1


def build_distribution_context(dashboard: Dashboard, run: Run) -> Context:
    """Fit and plot the distributions. Fitting is quick, and too many fits exist to cache them."""
    campaign, judged_topics = dashboard.campaign, dashboard.results.topics
    most_relevant = max(judged_topics, key=lambda topic: topic.relevant)
    asked = dashboard.read_parameter("topic").strip() or most_relevant.key
    (key,) = resolve_topic_ids(campaign, [asked])
    context: Context = {"fitted_topic": key}
    if not (topic := campaign.topics.filter(key=key).first()):
        return context | {"reason": "This campaign has no such topic."}
    grades = read_grades(campaign, topic, run.name)
    try:
        score_fit = fit_scores(load_rankings(topic).ranking(run.row), grades, campaign.min_grade)
    except InputError as error:
        return context | {"reason": str(error)}
    name = (
        dashboard.read_parameter("fit")
        if dashboard.read_parameter("fit") in score_fit.fits
        else next(iter(score_fit.fits))
    )
    return context | {
        "fits": [(each, fit.title, each == name) for each, fit in score_fit.fits.items()],
        "histogram": plot_histogram(score_fit, name, key),
        "curve": plot_curve(score_fit, key),
    }


def read_grades(campaign: Campaign, topic: Topic, run_name: str) -> dict[str, int]:
    graded = read_graded(campaign, Topic.objects.filter(pk=topic.pk))
    return kind_of(campaign).build_run_qrels(graded, run_name).grades.get(topic.key, {})


def plot_histogram(score_fit: ScoreFit, name: str, topic: str) -> Chart:
    fit, edges = score_fit.fits[name], score_fit.edges
    judged = score_fit.relevant + score_fit.not_relevant
    total = judged + score_fit.unjudged
    # A gamma can spike at the lowest score, far above any bar.
    relevant, others = np.minimum([fit.relevant, fit.not_relevant], 1.1 * total.max())
    series = [
        Series("Unjudged", edges, total, "bars", GREY, base=judged),
        Series("Judged not relevant", edges, judged, "bars", NOT_RELEVANT, base=score_fit.relevant),
        Series("Fit: not relevant", score_fit.scores, others, colour=NOT_RELEVANT),
        Series("Judged relevant", edges, score_fit.relevant, "bars", RELEVANT),
        Series("Fit: relevant", score_fit.scores, relevant, colour=RELEVANT),
    ]
    title = f"Retrieval scores on topic {topic}"
    return Chart("histogram", title, Axis("Score"), Axis("Documents", includes=(0,)), series)


def plot_curve(score_fit: ScoreFit, topic: str) -> Chart:
    series = [
        Series(fit.title, fit.recall, fit.precision, colour=colour)
        for colour, fit in enumerate(score_fit.fits.values())
    ]
    if len(score_fit.judged_recall):
        judged = (score_fit.judged_recall, score_fit.judged_precision)
        series.append(Series("From judged documents only", *judged, "dots", GREY))
    return Chart(
        "precision-recall",
        f"Inferred precision and recall on topic {topic}",
        Axis("Recall within the retrieved documents", includes=(0, 1)),
        Axis("Precision", includes=(0, 1)),
        series,
    )
