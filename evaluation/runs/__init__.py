"""The pages that list the runs and show one run."""
