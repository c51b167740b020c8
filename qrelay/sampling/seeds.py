"""Random number generators that are reproducible from a campaign's seed."""

import hashlib

import numpy as np

from qrelay.data.topics import canonical_topic


def topic_rng(seed: int, topic: str, step: int = 0) -> np.random.Generator:
    """Make an independent stream for a topic and step, so that topics' order changes nothing."""
    digest = hashlib.sha256(f"{seed} {step} {canonical_topic(topic)}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
