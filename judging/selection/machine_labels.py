"""Give a machine judge a topic's documents and store its labels, which are never judgments."""

from collections.abc import Mapping

from django.db import transaction

from judging.models import Document, Member, Topic
from judging.selection.plans import prepare_topics
from judging.topics.pools import list_label_files, merge_machine_labels, store_machine_labels
from qrelay.errors import InputError
from qrelay.wording import name_some


def unlabelled_documents(topic: Topic, count: int) -> list[Document]:
    """List the first `count` pooled documents that have text and no machine label."""
    labels = merge_machine_labels(topic.pool, list_label_files(topic.campaign_id))
    waiting = [key for key in topic.pool.documents if key not in labels]
    found: list[Document] = []
    for start in range(0, len(waiting), count):
        some = waiting[start : start + count]
        found += Document.objects.filter(campaign_id=topic.campaign_id, key__in=some)
        if len(found) >= count:
            break
    return found[:count]


@transaction.atomic
def give_machine_labels(organiser: Member, topic: Topic, labels: Mapping[str, float]) -> None:
    if unpooled := sorted(labels.keys() - set(topic.pool.documents)):
        raise InputError(
            f"The pool of topic {topic} lacks {name_some(unpooled)}. No label was stored."
        )
    campaign = organiser.campaign
    store_machine_labels(topic, labels)
    campaign.strategy_states.all().delete()
    prepare_topics.request(campaign.pk)
    # One audit entry for a whole series of requests, which may be thousands.
    line = "Gave machine labels through the API"
    if campaign.audit_entries.values_list("who", "what").last() != (organiser.name, line):
        organiser.audit(line)
