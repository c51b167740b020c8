"""The pages that list the topics and show one topic."""
