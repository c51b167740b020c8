"""An organiser's review of disagreements and of documents that could not be judged."""
