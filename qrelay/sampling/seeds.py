"""Randomness that can be rebuilt from a campaign's seed."""

import hashlib

import numpy as np


def topic_rng(seed: int, topic: str, step: int = 0) -> np.random.Generator:
    """A stream of its own for each topic and step, so the order of topics changes nothing."""
    digest = hashlib.sha256(f"{seed} {step} {topic}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
