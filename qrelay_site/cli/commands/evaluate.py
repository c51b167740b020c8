"""`qrelay evaluate`: score runs against judgments."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from qrelay import formats
from qrelay.data.qrels import SUBTOPIC_RULES
from qrelay.formats.io.mapping import FieldMapping
from qrelay.scoring import evaluation
from qrelay.scoring.reports import FORMATS, Printout, mask_control_codes
from qrelay.scoring.results import Results
from qrelay.scoring.sessions import HistoryEffect, history_effects, kinds_of
from qrelay.scoring.significance import CORRECTIONS, TESTS, compare
from qrelay_site.cli.options import (
    EXISTING_PATH,
    json_option,
    output_option,
    qrels_fields_option,
    run_fields_option,
    topic_fields_option,
)
from qrelay_site.cli.sources import SOURCE, TOPICS_FILE

ESTIMATOR_NOTES = {
    "statap": "statAP's estimates, over the {} topics that have a sample and a relevant document.",
    "stratified": "Estimates from a stratified sample, over {} topics.",
    "probabilities": "Expected scores from probabilities of relevance, over {} topics.",
    "model": "Estimates by the relevance model, with 95% intervals, over {} topics.",
    "release": "Scores from the release, with 95% intervals, over {} topics.",
}


@click.command()
@click.argument("qrels", type=SOURCE)
@click.argument("runs", nargs=-1, required=True, type=SOURCE)
@click.option(
    "-m",
    "--measure",
    "measures",
    multiple=True,
    help="Such as AP, nDCG@10 or P.5,10; repeat for more. The default depends on the judgments.",
)
@click.option(
    "-l",
    "--min-grade",
    type=click.IntRange(min=1),
    help="The minimum grade that counts as relevant.  [default: what the file states, or 1]",
)
@click.option(
    "-M", "--depth", type=click.IntRange(min=1), help="Score only this many documents per topic."
)
@click.option(
    "-J", "--judged-only", is_flag=True, help="Remove unjudged documents from the runs first."
)
@click.option("-q", "--by-topic", is_flag=True, help="Give each topic's scores too.")
@click.option("--format", "layout", type=click.Choice(list(FORMATS)), default="table")
@json_option
@output_option
@click.option("--test", type=click.Choice(list(TESTS)), help="Test each pair of runs.")
@click.option("--baseline", metavar="RUN_NAME", help="Test each run against this one only.")
@click.option(
    "--correction", type=click.Choice(list(CORRECTIONS)), default="holm", show_default=True
)
@click.option(
    "-c", "--complete", is_flag=True, help="Score 0 on topics that a run omits, as is the default."
)
@click.option(
    "--skip-omitted",
    is_flag=True,
    help="Leave topics that a run omits out of its mean, where they would score 0.",
)
@click.option(
    "--subtopic-rule",
    type=click.Choice(SUBTOPIC_RULES),
    help="Which of a document's subtopic grades counts for AP, nDCG and the like.",
)
@click.option(
    "--estimator",
    type=click.Choice(["model"]),
    help="Predict the relevance of unjudged documents, and give intervals.",
)
@click.option(
    "--pool",
    multiple=True,
    type=SOURCE,
    metavar="RUNS",
    help="The runs that --estimator model learns from, such as the track's; repeat for more.",
)
@click.option(
    "--machine-labels", type=EXISTING_PATH, help="A model's labels, for --estimator model."
)
@click.option(
    "--history",
    type=TOPICS_FILE,
    metavar="TOPICS",
    help="For sessions: test RL3 against RL2, for each reformulation type in this file.",
)
@qrels_fields_option
@run_fields_option
@topic_fields_option
def evaluate(
    by_topic: bool,
    complete: bool,
    layout: str,
    as_json: bool,
    output: TextIO,
    test: str | None,
    baseline: str | None,
    correction: str,
    history: Path | None,
    topic_fields: FieldMapping | None,
    **scoring: Any,
) -> None:
    """Score RUNS (files, folders or archives) against QRELS, which are judgments or a release.

    The kind of judgments decides the estimator: prels give statAP, and stratified qrels xinfAP.
    A release gives its own runs their published scores, and estimates any other run.
    QRELS may be irds:NAME, a dataset of ir_datasets.
    """
    layout = "json" if as_json else layout
    if layout == "trec" and (test or baseline or history):
        raise click.UsageError("trec_eval's columns have no place for tests. Use another format.")
    if complete and scoring["skip_omitted"]:
        raise click.UsageError("-c scores omitted topics, and --skip-omitted does not. Choose one.")
    with _counting_runs() as progress:
        results = evaluation.evaluate(**scoring, progress=progress)
    comparisons = compare(results, test or "t", correction, baseline) if test or baseline else []
    types = results.reformulation_types
    if history:
        types = kinds_of(formats.read_topics(history, topic_fields))
    effects = _test_history(results, types) if types else []
    output.writelines(FORMATS[layout](Printout(results, by_topic, comparisons, effects)))
    if layout != "json":
        heading = ESTIMATOR_NOTES.get(results.estimator, "").format(len(results.topics))
        for note in filter(None, [heading, *results.notes]):
            click.echo(mask_control_codes(note), err=True)


def _test_history(results: Results, types: Mapping[str, str]) -> list[HistoryEffect]:
    """Test by nDCG@10, or else by another nDCG, or else by the first measure."""
    measure = min(results.measures, key=lambda name: (name != "nDCG@10", name[:4] != "nDCG"))
    return history_effects(results, types, measure)


@contextmanager
def _counting_runs() -> Iterator[Callable[[], object]]:
    # Importing tqdm would take a tenth of the time that a script waits for a small run.
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(unit=" runs", delay=1, leave=False) as bar:
        yield bar.update
