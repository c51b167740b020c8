"""Replay a campaign on a track that is already judged, with its qrels as the assessor."""

from qrelay.simulation.outcome import Outcome, simulate
from qrelay.simulation.replay import replay
from qrelay.simulation.track import Track, load_track

__all__ = ["Outcome", "Track", "load_track", "replay", "simulate"]
