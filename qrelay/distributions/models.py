"""The models of a score distribution."""

from collections.abc import Callable
from typing import NamedTuple

from qrelay.distributions.curve import PrecisionRecallCurve
from qrelay.distributions.inferred import InferredMixture, fit_inferred
from qrelay.distributions.mixture import Mixture, fit_exponential_gaussian, fit_gamma_gaussians
from qrelay.distributions.scores import ScoredList


class DistributionModel(NamedTuple):
    """A model's display name and the function that fits it."""

    title: str
    fit: Callable[[ScoredList, PrecisionRecallCurve], Mixture | InferredMixture]


MODELS = {
    "gamma-gaussians": DistributionModel("Gamma and Gaussians", fit_gamma_gaussians),
    "exponential-gaussian": DistributionModel("Exponential and Gaussian", fit_exponential_gaussian),
    "inferred": DistributionModel("Inferred from one gamma", fit_inferred),
}
