"""Every model of the app. Each is defined in the folder of its feature."""

from evaluation.caching.models import Snapshot, SnapshotPart
from evaluation.exports.models import Release, ReleaseChunk

__all__ = ["Release", "ReleaseChunk", "Snapshot", "SnapshotPart"]
