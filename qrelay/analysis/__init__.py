"""What the judgments say about the campaign itself: how reliable, how costly, how hard."""
