"""Keep the list of the fields that a campaign's documents have."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from judging.database.bulk import short_write
from judging.documents.layout import apply_layout, read_chosen_roles
from judging.documents.storage import abridge_inline
from judging.models import Attachment, Campaign, DocumentField
from qrelay.data.documents import Document
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.media.references import is_url, names_media
from qrelay.wording import name_some, shorten

MAX_FIELDS = 500
NAMES_SHOWN = 20


class FieldCatalogue:
    """Collects the fields of the documents in one import."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign_id = campaign.pk
        self.fields: dict[str, DocumentField] = {}
        self.chosen = read_chosen_roles(campaign.pk)
        hidden = campaign.document_fields.filter(role=DocumentField.Role.HIDDEN)
        in_use = campaign.documents.filter(key=OuterRef("example_key"))
        self.hidden = set(hidden.filter(Exists(in_use)).values_list("name", flat=True))

    def arrange(self, document: Document, mapping: FieldMapping | None) -> Document:
        """Apply the organiser's choices. What was hidden before stays so, unless it is mapped."""
        if self.hidden and "show" not in (mapping or {}):
            names = (field.name for field in document.details if field.name in self.hidden)
            document = document.with_roles(dict.fromkeys(names, "hidden"))
        return document.with_roles(self.chosen)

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
                stored.may_be_media |= seen.may_be_media
                stored.save(update_fields=["role", "may_be_media"])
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
