"""Results as a table, JSON, CSV, LaTeX or trec_eval's three columns."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from qrelay.formats.writers import csv_lines
from qrelay.measures.registry import parse_any_measure
from qrelay.measures.trec_eval import name_as_trec_eval
from qrelay.scoring.results import Results
from qrelay.scoring.sessions import HistoryEffect
from qrelay.scoring.significance import Comparison

Rows = list[list[Any]]
# trec_eval prints these for no single topic.
_ONLY_IN_SUMMARY = ("num_q", "gm_map")
_LATEX_SPECIALS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",
    "*": "{*}",
    **{character: f"\\{character}" for character in "&%$#_{}"},
}


class Printout(NamedTuple):
    """Everything that `qrelay evaluate` prints."""

    results: Results
    by_topic: bool = False
    comparisons: Sequence[Comparison] = ()
    history: Sequence[HistoryEffect] = ()

    def tables(self) -> list[Rows]:
        """Build the tables, each with a header row. The scores come first."""
        extras: list[Sequence[Any]] = [self.comparisons, self.history]
        return [
            self._scores(),
            *([list(rows[0]._fields), *map(list, rows)] for rows in extras if rows),
        ]

    def _scores(self) -> Rows:
        results = self.results
        ends = ("", " low", " high") if results.intervals else ("",)
        names = [measure + end for measure in results.measures for end in ends]
        rows: Rows = [["run", "topic", *names] if self.by_topic else ["run", *names]]
        for run, scores in results.by_topic.items():
            for topic in results.topics if self.by_topic else ():
                cells = {measure: by.get(topic) for measure, by in scores.items()}
                rows.append([run, topic, *map(cells.get, names)])
            means = results.summarise(run)
            rows.append([run, *(["all"] if self.by_topic else []), *map(means.get, names)])
        return rows


def as_table(report: Printout) -> Iterator[str]:
    for number, rows in enumerate(report.tables()):
        cells = [list(map(_rounded, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        aligns = ["<" if isinstance(cell, str) else ">" for cell in rows[-1]]
        yield "\n" if number else ""
        for row in cells:
            padded = (f"{c:{a}{w}}" for c, a, w in zip(row, aligns, widths, strict=True))
            yield "  ".join(padded).rstrip() + "\n"


def as_csv(report: Printout) -> Iterator[str]:
    for number, rows in enumerate(report.tables()):
        yield "\n" if number else ""
        yield from csv_lines(rows)


def as_latex(report: Printout) -> Iterator[str]:
    """Write LaTeX tables, which need the booktabs package."""
    for number, rows in enumerate(report.tables()):
        aligns = "".join("l" if isinstance(cell, str) else "r" for cell in rows[-1])
        escaped = ([_rounded(c).translate(str.maketrans(_LATEX_SPECIALS)) for c in r] for r in rows)
        header, *body = (" & ".join(row) + " \\\\\n" for row in escaped)
        yield "\n" if number else ""
        yield f"\\begin{{tabular}}{{{aligns}}}\n\\toprule\n{header}\\midrule\n"
        yield from body
        yield "\\bottomrule\n\\end{tabular}\n"


def as_json(report: Printout) -> Iterator[str]:
    results = report.results
    content = {
        "runs": results.means,
        "estimator": results.estimator,
        "topic_count": len(results.topics),
        "intervals": results.intervals,
        "estimators": results.estimators if results.estimator == "release" else None,
        "unpooled": results.unpooled,
        "unpooled_by_measure": results.unpooled_by_measure,
        "unscored": results.unscored,
        "variances": results.variances,
        "by_topic": results.by_topic if report.by_topic else None,
        "comparisons": [comparison._asdict() for comparison in report.comparisons],
        "history": [effect._asdict() for effect in report.history],
        "notes": results.notes,
    }
    yield json.dumps({key: value for key, value in content.items() if value}, indent=2) + "\n"


def as_trec_eval(report: Printout) -> Iterator[str]:
    results = report.results
    names = {measure: name_as_trec_eval(parse_any_measure(measure)) for measure in results.measures}
    for run, scores in results.by_topic.items():
        for topic in results.topics if report.by_topic else ():
            for measure, by in scores.items():
                if topic in by and names[measure] not in _ONLY_IN_SUMMARY:
                    yield f"{names[measure]:<22}\t{topic}\t{_rounded(by[topic])}\n"
        yield f"{'runid':<22}\tall\t{run}\n"
        yield f"{'num_q':<22}\tall\t{max(map(len, scores.values()), default=0)}\n"
        for measure, mean in results.means[run].items():
            if names[measure] != "num_q":
                yield f"{names[measure]:<22}\tall\t{_rounded(mean)}\n"


def _rounded(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return "-" if cell is None else mask_control_codes(str(cell))


def mask_control_codes(text: str) -> str:
    """Replace control codes, so that an untrusted run name or id sends none to the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


FORMATS: dict[str, Callable[[Printout], Iterator[str]]] = {
    "table": as_table,
    "json": as_json,
    "csv": as_csv,
    "latex": as_latex,
    "trec": as_trec_eval,
}
