"""The quality of the judgments: agreement, assessors' accuracy and the effect on the ranking."""
