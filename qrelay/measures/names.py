"""The names of measures, and what may follow each."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from qrelay.errors import InputError
from qrelay.wording import shorten


class Cutoff(Enum):
    NEVER = ""
    OPTIONAL = "[@k]"
    REQUIRED = "@k"


class Form(NamedTuple):
    cutoff: Cutoff
    parameters: tuple[str, ...] = ()
    # What trec_eval, the field and papers call it besides.
    aliases: tuple[str, ...] = ()


FORMS = {
    "AP": Form(Cutoff.OPTIONAL, ("rel",), ("map", "map_cut", "statAP", "statMAP")),
    "P": Form(Cutoff.REQUIRED, ("rel",), ("precision",)),
    "R": Form(Cutoff.REQUIRED, ("rel",), ("recall",)),
    "Rprec": Form(Cutoff.NEVER, ("rel",), ("r-precision", "r-prec")),
    "RR": Form(Cutoff.OPTIONAL, ("rel",), ("recip_rank", "mrr")),
    "nDCG": Form(Cutoff.OPTIONAL, (), ("ndcg_cut",)),
    "Bpref": Form(Cutoff.NEVER, ("rel",)),
    "RBP": Form(Cutoff.OPTIONAL, ("rel", "p")),
    "Judged": Form(Cutoff.OPTIONAL),
    "infAP": Form(Cutoff.NEVER, ("rel",)),
    "wMAP": Form(Cutoff.NEVER),
    "xinfAP": Form(Cutoff.NEVER, ("rel",)),
    "infNDCG": Form(Cutoff.NEVER),
    "StRecall": Form(Cutoff.OPTIONAL, ("rel",), ("strec",)),
    "P_IA": Form(Cutoff.REQUIRED, ("rel",)),
    "alpha_nDCG": Form(Cutoff.OPTIONAL, ("rel", "alpha")),
    "ERR_IA": Form(Cutoff.OPTIONAL, ("rel", "alpha")),
    "nERR_IA": Form(Cutoff.OPTIONAL, ("rel", "alpha")),
    "NRBP": Form(Cutoff.NEVER, ("rel", "alpha", "beta")),
    "nNRBP": Form(Cutoff.NEVER, ("rel", "alpha", "beta")),
    "AP_IA": Form(Cutoff.NEVER, ("rel",), ("map_ia",)),
    "nsDCG": Form(Cutoff.REQUIRED),
    "nsDCG_dupes": Form(Cutoff.REQUIRED),
}
_SPELLINGS = {
    spelling.lower().replace("-", "_"): name
    for name, form in FORMS.items()
    for spelling in (name, *form.aliases)
}
_PATTERN = re.compile(r"([a-z_-]+?)(?:\((.*)\))?(?:[@_.](\d{1,7}))?", re.IGNORECASE | re.ASCII)


class Measure(NamedTuple):
    name: str
    cutoff: int | None = None
    # The least relevant grade, where the name sets its own: AP(rel=2).
    rel: int | None = None
    p: float = 0.9
    alpha: float = 0.5
    beta: float = 0.5

    @property
    def min_grade(self) -> int:
        return self.rel or 1

    def __str__(self) -> str:
        settings = ",".join(
            f"{name}={getattr(self, name)}"
            for name in FORMS[self.name].parameters
            if getattr(self, name) != self._field_defaults[name]
        )
        cutoff = f"@{self.cutoff}" if self.cutoff else ""
        return f"{self.name}({settings}){cutoff}" if settings else f"{self.name}{cutoff}"


# Estimators ask again for each topic and run.
@lru_cache(256)
def parse_measure(text: str) -> Measure:
    match = _PATTERN.fullmatch(text.replace(" ", ""))
    name = _SPELLINGS.get(match[1].lower().replace("-", "_")) if match else None
    if not match or not name:
        known = ", ".join(name + form.cutoff.value for name, form in FORMS.items())
        raise InputError(f"There is no measure {shorten(text)!r}. Choose from {known}.")
    cutoff = int(match[3]) if match[3] else None
    if cutoff == 0 or (cutoff is None and FORMS[name].cutoff == Cutoff.REQUIRED):
        raise InputError(f"{name} needs a cutoff of 1 or more, as in {name}@10.")
    if cutoff and FORMS[name].cutoff == Cutoff.NEVER:
        raise InputError(f"{name} takes no cutoff. Leave out @{cutoff}.")
    settings = dict(_parse_setting(name, part) for part in (match[2] or "").split(",") if part)
    return Measure(name, cutoff)._replace(**settings)  # type: ignore[arg-type]


def _parse_setting(name: str, setting: str) -> tuple[str, float]:
    key, _, value = setting.partition("=")
    allowed = FORMS[name].parameters
    if key not in allowed:
        raise InputError(
            f"{name} has no setting {key!r}. It takes: {', '.join(allowed) or 'none'}."
        )
    if key == "rel" and re.fullmatch(r"[1-9][0-9]{0,3}", value):
        return key, int(value)
    if key != "rel" and re.fullmatch(r"0?\.[0-9]+", value) and 0 < float(value) < 1:
        return key, float(value)
    expected = "a grade of 1 or more" if key == "rel" else "a number between 0 and 1"
    raise InputError(f"In {name}, {key} is {value!r}. It must be {expected}.")
