"""Change which fields are a campaign's title, text and image, and which others are shown."""

from collections.abc import Mapping
from typing import cast

from django.db import transaction

from judging.database.bulk import in_batches, short_write
from judging.documents.storage import compute_digest, is_lacking, load_document, pack_fields
from judging.jobs.background import background
from judging.models import Attachment, Campaign, Document, DocumentField, Judgment, Topic, TopicPool
from judging.selection.plans import plan_topic
from judging.topics.pools import inspect_documents
from qrelay.data.documents import FieldRole, has_roles
from qrelay.formats.media.references import list_references

Roles = Mapping[str, FieldRole]

ROWS_PER_WRITE = 50
ARRANGED = ("title", "text", "is_html", "fields", "media", "lacks_media", "digest")


def read_chosen_roles(campaign_id: int) -> Roles:
    chosen = DocumentField.objects.filter(campaign_id=campaign_id, is_chosen=True)
    return cast(Roles, dict(chosen.values_list("name", "role")))


@transaction.atomic
def choose_roles(campaign: Campaign, roles: Roles) -> None:
    """Record new roles for some fields, which the worker then gives them in every document."""
    for name, role in roles.items():
        campaign.document_fields.filter(name=name).update(role=role, is_chosen=True)
    apply_layout.request(campaign.pk)


def rearrange(stored: Document, roles: Roles) -> None:
    """Give a document's fields these roles, without saving it."""
    before = load_document(stored)
    after = before.with_roles(roles)
    if after is not before:
        stored.title, stored.text, stored.is_html = after.title, after.text, after.is_html
        copied = {attachment.field for attachment in stored.media}
        stored.media.extend(
            Attachment(field.name, reference.source, problem="was not copied")
            for field, reference in list_references(after)
            if field.role == "media" and field.name not in copied
        )
        stored.lacks_media |= is_lacking(after.fields, stored.media)
        stored.fields, stored.digest = pack_fields(after), compute_digest(after, stored.media)


@background("apply_layout", queue="imports")
def apply_layout(campaign_id: int) -> None:
    roles = read_chosen_roles(campaign_id)
    documents = Document.stored.filter(campaign_id=campaign_id)
    for keys in in_batches(list(documents.values_list("pk", flat=True)), rows=ROWS_PER_WRITE):
        some = documents.filter(pk__in=keys).values_list("pk", "fields")
        if outdated := [pk for pk, fields in some if not has_roles(fields, roles)]:
            with short_write():
                for stored in documents.filter(pk__in=outdated).select_for_update():
                    rearrange(stored, roles)
                    stored.save(update_fields=ARRANGED)
    for topic in Topic.objects.filter(campaign_id=campaign_id, pool__duplicates__isnull=False):
        regroup_duplicates(topic)


def regroup_duplicates(topic: Topic) -> None:
    """Find a topic's duplicates again, except in the groups that have an answer.

    Those looked alike to the assessor who answered, so no grade moves and no sample is cut short.
    """
    pools = TopicPool.objects.filter(topic=topic)
    with short_write():
        Topic.objects.filter(pk=topic.pk).select_for_update(no_key=True).first()
        pool = pools.select_for_update().defer("ranks", "machine_labels").get()
        groups = dict(zip(pool.documents, pool.duplicates or (), strict=False))
        answers = topic.judgments.exclude(role=Judgment.Role.IMPORTED)
        answered = {groups.get(key) for key in answers.values_list("document", flat=True)}
        fixed = {key: group for key, group in groups.items() if group in answered}
        pools.update(fixed_groups=pool.fixed_groups | fixed)
        inspect_documents(topic)
        if pools.values_list("duplicates", flat=True).get() != pool.duplicates:
            plan_topic.request(topic.pk)
