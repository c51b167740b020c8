"""From judgments and runs to results: the kind of judgments decides the estimator."""
