"""Draw again the samples that a withdrawal has overtaken, in topics that nobody has opened."""

from django.db import transaction

from judging.campaigns.lookup import lock_campaign
from judging.imports.in_use import begun
from judging.log.topic_states import load_new_frame
from judging.models import Import, StoredPlan, Topic, TopicPool
from judging.selection.plans import draw_topic_sample, plan_topic


def redraw_samples(batch: Import) -> None:
    """Redraw a sample whose frame has lost runs or documents, or was drawn after this import.

    No answer depends on such a sample yet, and the seed is the same, so a restore undoes this.
    """
    topics = batch.campaign.topics.filter(pool__sample__isnull=False, top_up=0)
    unopened = topics.exclude(pk__in=begun(topics))
    later = set(unopened.filter(upload__batch__gte=batch.pk).values_list("pk", flat=True))
    for topic in list(unopened):
        pools = TopicPool.objects.filter(topic=topic)
        sample, sampled_rows = pools.values_list("sample", "sampled_rows").get()
        frame, rows = load_new_frame(topic)
        has_lost_runs = not set(sampled_rows or range(sample.frame_runs)) <= set(rows)
        if topic.pk in later or has_lost_runs or len(frame) < sample.frame_documents:
            redrawn = draw_topic_sample(topic, frame)
            with transaction.atomic():
                Topic.stored.select_for_update(no_key=True).get(pk=topic.pk)
                # An assessor takes a topic under this lock.
                lock_campaign(batch.campaign)
                if unopened.filter(pk=topic.pk).exists():
                    pools.update(sample=redrawn, sampled_rows=rows)
                    StoredPlan.objects.filter(topic=topic).delete()
                    plan_topic.request(topic.pk)
