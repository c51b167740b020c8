"""Random number generators that are reproducible from a campaign's seed."""

import hashlib

import numpy as np


def topic_rng(seed: int, topic: str, step: int = 0) -> np.random.Generator:
    """Make an independent stream for a topic and step, so that topics' order changes nothing."""
    digest = hashlib.sha256(f"{seed} {step} {topic}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
