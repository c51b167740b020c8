"""Choosing what to judge: the topics, and each topic's next documents."""
