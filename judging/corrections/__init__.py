"""An organiser's corrections to the judgments. Each adds to the log and deletes nothing."""
