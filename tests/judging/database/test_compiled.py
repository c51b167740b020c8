from django.db.models import Count
from django.forms.models import model_to_dict

from judging.database.compiled import compiled_query
from judging.models import Judgment, Topic


def test_it_is_built_once_for_each_number_of_arguments(campaign):
    counts = []

    @compiled_query
    def read_keys(campaign_id, *keys):
        counts.append(len(keys))
        topics = Topic.objects.filter(key__in=keys, is_selected=True, campaign=campaign_id)
        return topics.order_by("key").values_list("key")

    assert read_keys(campaign.pk, "2", "1") == [("1",), ("2",)]
    assert read_keys(campaign.pk, "3", "3") == [("3",)]
    assert read_keys(campaign.pk, "4") == [("4",)]
    assert read_keys(campaign.pk + 1, "4") == []
    assert counts == [2, 1]


def test_it_gives_the_same_instances_as_the_orm(
    campaign, add_member, judge, django_assert_num_queries
):
    def select(submission_id, created_at):
        judgments = Judgment.objects.filter(submission_id=submission_id, created_at=created_at)
        return judgments.select_related("topic__campaign")

    def describe(judgment):
        return [model_to_dict(row) for row in (judgment, judgment.topic, judgment.topic.campaign)]

    judge(add_member(campaign), 2)
    expected = Judgment.objects.last()
    described = describe(expected)

    with django_assert_num_queries(1):
        [found] = compiled_query(select)(expected.submission_id, expected.created_at)
        assert describe(found) == described


def test_an_argument_that_filters_groups_is_not_grouped_by(campaign, django_assert_num_queries):
    @compiled_query
    def count_topics(fewest):
        counts = Topic.objects.values_list("campaign").annotate(count=Count("pk"))
        return counts.filter(count__gte=fewest)

    with django_assert_num_queries(2) as queries:
        assert (count_topics(6), count_topics(7)) == ([(campaign.pk, 6)], [])

    assert "GROUP BY 1 HAVING" in queries[0]["sql"]
