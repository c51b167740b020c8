"""The export formats. Each file is written from the judgment log on request."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from evaluation.exports import csv_files, trec_files
from evaluation.exports.completed_qrels import write_completed_qrels
from evaluation.scores.campaign_data import CampaignData
from judging.kinds import KINDS
from judging.models import Campaign
from qrelay.errors import InputError
from qrelay.strategies import STRATEGIES


class Export(NamedTuple):
    """One export format."""

    file: str
    description: str
    lines: Callable[[CampaignData], Iterable[str]]
    # The kinds of track that have it.
    kinds: tuple[str, ...] = tuple(KINDS)
    needs_sample: bool = False
    # Whether a release holds it.
    is_public: bool = True

    def explain_unavailable(self, campaign: Campaign) -> str:
        """Explain why the campaign has no such file. Return an empty string if it has one."""
        if campaign.kind not in self.kinds:
            kinds = " or ".join(KINDS[kind].label.lower() for kind in self.kinds)
            return f"Only {kinds} campaigns have {self.file}. Export completed-qrels instead."
        if self.needs_sample and "statap" not in STRATEGIES[campaign.strategy].estimators:
            return (
                f"The {campaign.strategy} strategy draws no random sample, so its judgments have "
                "no inclusion probabilities. Export completed-qrels instead."
            )
        return ""

    def write(self, data: CampaignData) -> Iterable[str]:
        """Write the file's lines, or raise `InputError` if the campaign has no such file."""
        if reason := self.explain_unavailable(data.campaign):
            raise InputError(reason)
        return self.lines(data)


DEFAULT_EXPORT = "completed-qrels"
EXPORTS = {
    DEFAULT_EXPORT: Export(
        "completed-qrels.txt",
        "Every judgment, and an inferred grade for each other pooled document, so that an ordinary "
        "scorer gives nearly the relevance model’s scores.",
        write_completed_qrels,
    ),
    "qrels": Export(
        "qrels.txt",
        "People’s judgments only. trec_eval counts every other document as not relevant, which "
        "biases its scores unless the pool is fully judged.",
        trec_files.write_qrels,
    ),
    "prels": Export(
        "prels.txt",
        "The sampled judgments and their inclusion probabilities, as NIST’s statAP script reads "
        "them. Grades below the minimum relevant grade are written as 0.",
        trec_files.write_prels,
        needs_sample=True,
    ),
    "graded-prels": Export(
        "graded-prels.txt",
        "The prels with every grade and each topic’s target, from which qrelay evaluate gives all "
        "of statAP’s scores again.",
        trec_files.write_graded_prels,
        needs_sample=True,
    ),
    "probabilities": Export(
        "probabilities.txt",
        "Each pooled document’s probability of relevance, from which qrelay evaluate gives the "
        "model’s scores again.",
        trec_files.write_probabilities,
        kinds=tuple(name for name, kind in KINDS.items() if kind.exports_probabilities),
    ),
    **{
        own.name: Export(
            f"{own.name}.txt", own.description, trec_files.write_kind_qrels, kinds=(name,)
        )
        for name, kind in KINDS.items()
        if (own := kind.qrels_export)
    },
    "topics": Export("topics.txt", "The topics, in TREC’s format.", trec_files.write_topics),
    "scores": Export(
        "scores.csv",
        "Each run’s score by every measure and estimator, with its interval. A measure’s "
        "preferred estimator comes first.",
        csv_files.write_scores,
    ),
    "topic-scores": Export(
        "topic-scores.csv",
        "The headline’s score for each scored topic and run, as qrelay reliability reads it.",
        csv_files.write_topic_scores,
    ),
    "timings": Export(
        "timings.csv",
        "The active seconds of each step of the work, with no names and no dates.",
        csv_files.write_timings,
    ),
    "log": Export(
        "log.csv",
        "Every answer that was given or imported, with names, times and notes.",
        csv_files.write_log,
        is_public=False,
    ),
}
