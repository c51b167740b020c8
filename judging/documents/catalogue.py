"""Keep the list of the fields that a campaign's documents have."""

from collections.abc import Sequence

from judging.database.bulk import short_write
from judging.documents.layout import apply_layout, read_chosen_roles
from judging.documents.storage import abridge_inline
from judging.models import Attachment, Campaign, DocumentField
from qrelay.data.documents import Document, FieldRole
from qrelay.formats.documents.roles import MAPPED_ROLES
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.media.references import is_url, names_media
from qrelay.wording import name_some, shorten

MAX_FIELDS = 500
NAMES_SHOWN = 20


def read_earlier_roles(campaign: Campaign) -> dict[str, FieldRole]:
    """Read each field's role from its first document, if that one's file counts.

    A column that has only a number may hold something else in another file.
    """
    examples = dict(campaign.document_fields.values_list("name", "example_key"))
    documents = campaign.documents.filter(key__in=set(examples.values())).exclude(upload=None)
    return {
        name: role
        for key, fields in documents.values_list("key", "fields")
        for name, _, role in fields
        if examples.get(name) == key and role != "id" and not name.isdecimal()
    }


class FieldCatalogue:
    """Collects the fields of the documents in one import."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign_id = campaign.pk
        self.fields: dict[str, DocumentField] = {}
        self.chosen = read_chosen_roles(campaign.pk)
        self.earlier = read_earlier_roles(campaign)

    def arrange(self, document: Document, mapping: FieldMapping | None) -> Document:
        """Give fields the roles that the organiser chose, or else those that they had before.

        A role that this import's mapping gives is left to it.
        """
        mapped = {MAPPED_ROLES[key] for key in mapping or () if key in MAPPED_ROLES}
        # With `show`, the mapping also decides what is hidden.
        decided = mapped | {"hidden"} if "shown" in mapped else mapped
        kept = {
            name: earlier
            for name, _, role in (document.fields if self.earlier else ())
            if (earlier := self.earlier.get(name))
            and role not in decided
            and (earlier == "hidden" or earlier not in mapped)
        }
        return document.with_roles(kept | dict(self.chosen))

    def add(self, document: Document, media: Sequence[Attachment]) -> None:
        for name, value, role in document.fields:
            if name not in self.fields and role != "id" and len(self.fields) < MAX_FIELDS:
                self.fields[name] = DocumentField(
                    campaign_id=self.campaign_id,
                    name=name,
                    role=role,
                    example_key=document.id,
                    example=shorten(abridge_inline(value), 100),
                    may_be_media=role == "media" or is_url(value) or names_media(value),
                )
        for attachment in media:
            if attachment.field in self.fields:
                self.fields[attachment.field].may_be_media = True

    def save(self) -> None:
        """Store the fields. One that is known already takes the role that it has in this import."""
        with short_write():
            known = DocumentField.objects.filter(campaign_id=self.campaign_id)
            DocumentField.objects.bulk_create(self.fields.values(), ignore_conflicts=True)
            for stored in known.filter(name__in=self.fields):
                seen = self.fields[stored.name]
                if not stored.is_chosen:
                    stored.role = seen.role
                if stored.name not in self.earlier:
                    stored.example_key, stored.example = seen.example_key, seen.example
                stored.may_be_media |= seen.may_be_media
                stored.save()
            # A change during the import did not reach its later documents.
            if read_chosen_roles(self.campaign_id) != self.chosen:
                apply_layout.request(self.campaign_id)

    def describe(self) -> list[str]:
        """Say which fields assessors see, unless there is only a title and a text."""
        by_role: dict[str, list[str]] = {}
        for field in self.fields.values():
            by_role.setdefault(field.role, []).append(field.name)
        if by_role.keys() <= {"title", "text"}:
            return []
        labels = {"title": "Title", "text": "Text", "media": "Images or PDFs", "shown": "Shown too"}
        parts = (
            f"{label}: {name_some(by_role[role], NAMES_SHOWN)}."
            for role, label in (labels | {"hidden": "Hidden from assessors"}).items()
            if role in by_role
        )
        return [f"{' '.join(parts)} You can change this under Settings."]
