import gzip

import pytrec_eval


def true_map(qrels, run_path, min_grade=1):
    """MAP by pytrec_eval, over every topic of the qrels."""
    with (gzip.open if run_path.suffix == ".gz" else open)(run_path, "rt") as lines:
        run = pytrec_eval.parse_run(lines)
    scores = pytrec_eval.RelevanceEvaluator(qrels, {"map"}, min_grade).evaluate(run)
    return sum(topic["map"] for topic in scores.values()) / len(qrels)
