"""The form that gives each field of a campaign's documents a role."""

from hashlib import blake2b
from typing import Any

from django import forms

from judging.campaigns.edit_forms import EditForm
from judging.documents.layout import Roles
from judging.models import Campaign, DocumentField

Role = DocumentField.Role


class LayoutForm(EditForm, forms.Form):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        # A field's name may hold anything, so its input is named by a hash.
        self.known = {
            f"field_{blake2b(field.name.encode(), digest_size=6).hexdigest()}": field
            for field in campaign.document_fields.all()
        }
        for name, field in self.known.items():
            roles = [each for each in Role.choices if field.may_be_media or each[0] != Role.MEDIA]
            self.fields[name] = forms.ChoiceField(
                label=field.name,
                help_text=field.example,
                choices=roles,
                initial=field.role,
            )

    def clean(self) -> None:
        if all(self.cleaned_data.get(name) == Role.HIDDEN for name in self.known):
            raise forms.ValidationError("Assessors would see nothing. Show at least one field.")

    @property
    def changed_roles(self) -> Roles:
        """The roles that differ from the stored ones, by the field's name."""
        roles = getattr(self, "cleaned_data", {})
        return {
            field.name: roles[name]
            for name, field in self.known.items()
            if roles.get(name, field.role) != field.role
        }
