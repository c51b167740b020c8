from judging.models import Topic


def test_topics_are_sorted_found_and_paged(campaign, visit):
    Topic.objects.bulk_create(
        Topic(campaign=campaign, key=f"x{n}", query=f"extra {n}", hardness=9 + n)
        for n in range(150)
    )
    visitor = visit(campaign)

    assert "extra 149" in visitor.read("topics/", order="hardest")
    assert "extra 149" not in visitor.read("topics/", order="easiest")
    assert "101 to 156 of 156" in visitor.read("topics/", order="easiest", table="topics", page=2)
    assert len(visitor.rows("topics/", "topics")) == 156
    assert [row["Topic"] for row in visitor.rows("topics/", "topics", search="Kelp")] == ["2"]
    assert "1 to 100" in visitor.read("topics/", order="?", table="topics", page="x")
