from evaluation.models.snapshots import Snapshot, SnapshotPart

__all__ = ["Snapshot", "SnapshotPart"]
