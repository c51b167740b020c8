"""The cost of judging so far, from the desk's timings, and its forecast."""
