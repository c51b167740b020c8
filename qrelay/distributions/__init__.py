"""Models of a run's scores on a topic, which turn scores into probabilities of relevance."""

from qrelay.distributions.calibration import BY_RANK, calibrate_run
from qrelay.distributions.models import MODELS
from qrelay.distributions.picture import Picture, picture_scores

__all__ = ["BY_RANK", "MODELS", "Picture", "calibrate_run", "picture_scores"]
