"""Models of a run's scores on a topic, which turn scores into probabilities of relevance."""

from qrelay.distributions.calibration import BY_RANK, calibrate_run
from qrelay.distributions.models import MODELS
from qrelay.distributions.score_fit import ScoreFit, fit_scores

__all__ = ["BY_RANK", "MODELS", "ScoreFit", "calibrate_run", "fit_scores"]
