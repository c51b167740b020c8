"""What the judging has cost, from the desk's own timings, and what it will cost."""
