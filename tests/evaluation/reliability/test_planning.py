def test_planning_says_that_it_starts_from_published_figures(campaign, visit):
    page = visit(campaign).read("planning/")

    assert "published timings" in page
    assert "No allocation reaches the goal with the 6 topics" in page
