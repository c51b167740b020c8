"""The tuned constants of the library, from parameters.json.

`python -m benchmarks.fit_parameters` writes that file.
"""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from qrelay.errors import InputError

PARAMETER_FILE = Path(__file__).with_name("parameters.json")

# A release carries its parameters, so they are bounded to values that keep the fit finite.
Signed = Annotated[float, Field(ge=-20, le=20)]
Positive = Annotated[float, Field(ge=0.001, le=50)]
NonNegative = Annotated[float, Field(ge=0, le=20)]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    """An immutable group of constants."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Prior(Section):
    """The prior of a feature's weight, in probits: its mean, and its spread at each level."""

    mean: Signed
    campaign_sd: Positive
    topic_sd: NonNegative


class Parameters(Section):
    """The constants of the relevance model. With a campaign's judgments, they fix its scores."""

    intercept: Prior
    mean_gain: Prior
    best_gain: Prior
    log_share: Prior
    centrality: Prior
    # For each term of the linear spline in a document's best rank.
    depth: Prior
    # For each run's entry in a document's rank vector.
    run: Prior
    # For the distance between the thresholds of consecutive grades.
    threshold_gap: Prior

    # A run's gain at rank r is (1 + offset) / (r + offset).
    rank_offset: Positive
    # A document's rank vector holds its gain in each run, divided by this power of their norm.
    norm_exponent: Share
    # The squared-exponential kernel between the rank vectors of one topic's documents.
    kernel_sd: NonNegative
    kernel_decay: Positive

    # What reliable machine labels look like: their weight, its spread between topics, and their
    # correlation with the runs' mean gain. They replace `label_takeover` of the runs' weights.
    label_weight: Positive
    label_topic_sd: NonNegative
    label_correlation: Positive
    label_takeover: Annotated[float, Field(ge=0, le=0.9)]

    # The share of a latent score's variance that shrinks its probability towards 0.5.
    moderation: Share
    # No model is quite true, so standard deviations are widened: more so with few runs.
    inflation: Positive
    few_runs_inflation: NonNegative
    # Further factors for a run that is added to the pools, and for qrels with no pool of runs.
    new_run_inflation: Positive
    no_pool_inflation: Positive

    def widen(self, factor: float) -> Self:
        """Make every interval wider by this factor."""
        return self.replace(
            inflation=factor * self.inflation, few_runs_inflation=factor * self.few_runs_inflation
        )

    def compute_inflation(self, run_count: int) -> float:
        """Compute the factor for standard deviations. It is calibrated for two runs or more."""
        return self.inflation + self.few_runs_inflation / max(run_count, 2)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump()

    @classmethod
    def from_json(cls, stored: object) -> Self:
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"])) or "parameters"
            raise InputError(f"The relevance model's {name} is invalid: {first['msg']}.") from None


class AdaptiveParameters(Section):
    """The constants of the adaptive strategy."""

    # Trades the accuracy of the scores against that of their order. If all the scores are off by
    # this amount, the loss is as large as the loss from all the pairs that are out of order.
    common_error_tolerance: Positive
    # Discounts what a judgment says about other documents, as later ones would partly say it too.
    indirect_discount: Share


class StatAPParameters(Section):
    """The relative bias that statAP's intervals allow for, over the relative variance of R.

    Sampled documents move the numerator with the denominator, which cancels most of the bias.
    Certainty units do not.
    """

    bias_if_drawn: NonNegative
    bias_if_certain: NonNegative


class ErrorProfile(Section):
    """The typical error of an estimator, for planning."""

    # The error variance at a target of 1, as a multiple of the interaction variance.
    relative_variance: Annotated[float, Field(gt=0)]
    # The squared bias, as a fraction of the error variance.
    bias_fraction: NonNegative


class AnalysisParameters(Section):
    """The constants of planning and of the stop signal."""

    model_error: ErrorProfile
    sampling_error: ErrorProfile
    # The log-normal distribution of the true error's size over its estimated size.
    scale_median: Positive
    scale_sigma: NonNegative


class ParameterFile(Section):
    """The contents of parameters.json."""

    relevance: Parameters
    adaptive: AdaptiveParameters
    statap: StatAPParameters
    analysis: AnalysisParameters


FITTED = ParameterFile.model_validate_json(PARAMETER_FILE.read_bytes())
DEFAULT_PARAMETERS = FITTED.relevance
