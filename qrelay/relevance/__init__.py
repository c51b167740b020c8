"""A hierarchical ordinal probit relevance model, with weights for the campaign and each topic."""

import warnings

from qrelay.parameters import DEFAULT_PARAMETERS, Parameters
from qrelay.relevance.agreement import MachineAgreement, machine_agreement
from qrelay.relevance.model import RelevanceModel, fit_relevance
from qrelay.relevance.posterior import TopicPosterior

# OpenBLAS sometimes raises this flag on a finite product in single precision.
warnings.filterwarnings("ignore", "invalid value encountered in matmul", module=r"qrelay\.")

__all__ = [
    "DEFAULT_PARAMETERS",
    "MachineAgreement",
    "Parameters",
    "RelevanceModel",
    "TopicPosterior",
    "fit_relevance",
    "machine_agreement",
]
