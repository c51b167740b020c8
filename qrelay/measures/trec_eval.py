"""trec_eval's names for groups of measures, and the names that it prints."""

import re

from qrelay.errors import InputError
from qrelay.measures.definition import Cutoff, Measure

_RANKS = "5,10,15,20,30,100,200,500,1000"
_DEFAULT_CUTOFFS = {
    "p": _RANKS,
    "recall": _RANKS,
    "map_cut": _RANKS,
    "ndcg_cut": _RANKS,
    "success": "1,5,10",
    "iprec_at_recall": ",".join(f"{tenths / 10:.2f}" for tenths in range(11)),
}
_COUNTS = "num_q num_ret num_rel num_rel_ret"
_NICKNAMES = {
    "official": f"{_COUNTS} map gm_map Rprec bpref recip_rank iprec_at_recall P",
    "set": f"{_COUNTS} set_P set_relative_P set_recall set_map set_F",
}
_UNSUPPORTED = (
    r"(all_trec|all_prefs|prefs\w*|runid|relstring|11pt_avg|Rprec_mult|utility|gm_bpref|binG|G"
    r"|ndcg_rel|ndcg_p|Rndcg|relative_P|num_nonrel_judged_ret|rbp_resid|unj|yaap|\w+_avgjg)"
    r"([._][\d.,=-]*)?"
)


def expand_name(text: str) -> list[str]:
    """List the measures that a name stands for, such as P_5 and P_10 for `P.5,10`."""
    if text in _NICKNAMES:
        return [name for part in _NICKNAMES[text].split() for name in expand_name(part)]
    stem, dot, cutoffs = text.replace(" ", "").partition(".")
    if not dot and (defaults := _DEFAULT_CUTOFFS.get(stem.lower().replace("-", "_"))):
        return [f"{stem}_{cutoff}" for cutoff in defaults.split(",")]
    if "," in cutoffs and re.fullmatch(r"[\d.,]+", cutoffs):
        return [f"{stem}_{cutoff}" for cutoff in cutoffs.split(",") if cutoff] or [text]
    return [text]


def refuse_unsupported(text: str) -> None:
    if found := re.fullmatch(_UNSUPPORTED, text):
        raise InputError(
            f"qrelay does not compute trec_eval's {found[1]}. For the measures that trec_eval "
            "prints by default, ask for: official."
        )


def name_as_trec_eval(measure: Measure) -> str:
    """Give the name that trec_eval prints, or the usual one if trec_eval has none for it."""
    definition = measure.definition
    if measure.settings:
        return str(measure)
    if definition.cutoff == Cutoff.RECALL:
        return f"{definition.trec_eval_cutoff_name}_{measure.recall:.2f}"
    if measure.cutoff and definition.trec_eval_cutoff_name:
        return f"{definition.trec_eval_cutoff_name}_{measure.cutoff}"
    if not measure.cutoff and definition.trec_eval_name:
        return definition.trec_eval_name
    return str(measure)
