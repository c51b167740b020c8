"""A run's scores on one topic, and the distributions that fit them."""

import numpy as np

from evaluation.pages.dashboard import Dashboard
from evaluation.plots.chart import GREY, Axis, Chart, Series
from judging.kinds import kind_of
from judging.log.graded import read_graded
from judging.models import Campaign, Topic
from judging.topics.pools import load_rankings
from qrelay.data.topics import canonical_topic
from qrelay.distributions import fit_scores
from qrelay.distributions.score_fit import ScoreFit
from qrelay.errors import InputError

RELEVANT, NOT_RELEVANT = 0, 1


def distribution_section(dashboard: Dashboard, position: int) -> dict[str, object]:
    """Fitted as the page is made: it is quick, and runs times topics are too many to store."""
    campaign, counted = dashboard.campaign, dashboard.findings.topics
    richest = max(counted, key=lambda topic: topic.relevant)
    key = canonical_topic(dashboard.ask("topic")) or richest.key
    section: dict[str, object] = {"fitted_topic": key}
    if not (topic := campaign.topics.filter(key=key).first()):
        return section | {"obstacle": "This campaign has no such topic."}
    grades = read_grades(campaign, topic, dashboard.findings.runs[position].name)
    try:
        picture = fit_scores(load_rankings(topic).ranking(position), grades, campaign.min_grade)
    except InputError as error:
        return section | {"obstacle": str(error)}
    name = (
        dashboard.ask("fit") if dashboard.ask("fit") in picture.fits else next(iter(picture.fits))
    )
    return section | {
        "fits": [(each, fit.title, each == name) for each, fit in picture.fits.items()],
        "histogram": plot_histogram(picture, name, key),
        "curve": plot_curve(picture, key),
    }


def read_grades(campaign: Campaign, topic: Topic, run_name: str) -> dict[str, int]:
    graded = read_graded(campaign, Topic.objects.filter(pk=topic.pk))
    return kind_of(campaign).build_run_qrels(graded, run_name).grades.get(topic.key, {})


def plot_histogram(picture: ScoreFit, name: str, topic: str) -> Chart:
    fit, edges = picture.fits[name], picture.edges
    judged = picture.relevant + picture.not_relevant
    everything = judged + picture.unjudged
    # A gamma can spike at the lowest score, far above any bar.
    relevant, others = np.minimum([fit.relevant, fit.not_relevant], 1.1 * everything.max())
    series = [
        Series("Unjudged", edges, everything, "bars", GREY, base=judged),
        Series("Judged not relevant", edges, judged, "bars", NOT_RELEVANT, base=picture.relevant),
        Series("Fit: not relevant", picture.scores, others, colour=NOT_RELEVANT),
        Series("Judged relevant", edges, picture.relevant, "bars", RELEVANT),
        Series("Fit: relevant", picture.scores, relevant, colour=RELEVANT),
    ]
    title = f"Its scores on topic {topic}"
    return Chart("histogram", title, Axis("Score"), Axis("Documents", includes=(0,)), series)


def plot_curve(picture: ScoreFit, topic: str) -> Chart:
    series = [
        Series(fit.title, fit.recall, fit.precision, colour=colour)
        for colour, fit in enumerate(picture.fits.values())
    ]
    if len(picture.judged_recall):
        judged = (picture.judged_recall, picture.judged_precision)
        series.append(Series("Judgments alone", *judged, "dots", GREY))
    return Chart(
        "precision-recall",
        f"Inferred precision and recall on topic {topic}",
        Axis("Recall, of the relevant documents retrieved", includes=(0, 1)),
        Axis("Precision", includes=(0, 1)),
        series,
    )
