"""A hierarchical probit relevance model, with weights for the campaign and for each topic."""

from qrelay.relevance.agreement import MachineAgreement, machine_agreement
from qrelay.relevance.model import RelevanceModel, fit_relevance

__all__ = ["MachineAgreement", "RelevanceModel", "fit_relevance", "machine_agreement"]
