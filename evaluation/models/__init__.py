from evaluation.models.releases import Release, ReleaseChunk
from evaluation.models.snapshots import Snapshot, SnapshotPart

__all__ = ["Release", "ReleaseChunk", "Snapshot", "SnapshotPart"]
