"""Multiple imputation of unjudged documents: estimates for any measure, and completed qrels."""

from qrelay.imputation.completion import complete_qrels
from qrelay.imputation.estimates import ImputedEstimate, estimate_by_imputation

__all__ = ["ImputedEstimate", "complete_qrels", "estimate_by_imputation"]
