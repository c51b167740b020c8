"""The models of a score distribution."""

from collections.abc import Callable
from typing import NamedTuple

from qrelay.distributions.curve import Curve
from qrelay.distributions.inferred import Inferred, fit_inferred
from qrelay.distributions.mixture import Mixture, fit_exponential_gaussian, fit_gamma_gaussians
from qrelay.distributions.scores import ScoredList


class Model(NamedTuple):
    title: str
    fit: Callable[[ScoredList, Curve], Mixture | Inferred]


MODELS = {
    "gamma-gaussians": Model("Gamma and Gaussians", fit_gamma_gaussians),
    "exponential-gaussian": Model("Exponential and Gaussian", fit_exponential_gaussian),
    "inferred": Model("Inferred from one gamma", fit_inferred),
}
