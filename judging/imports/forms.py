"""The forms with which files are uploaded, and with which their reading is corrected."""

import re
from collections.abc import Collection
from typing import Any

from django import forms

from judging.campaigns.fields import FilesField
from judging.imports.uploads import Files
from judging.models import Upload
from qrelay.formats.io.mapping import FieldMapping

TRACK_ROLES = (Upload.Role.TOPICS, Upload.Role.RUNS, Upload.Role.DOCUMENTS)


class FilesForm(forms.Form):
    """An upload of any files. Its file fields are named after `Upload.Role`."""

    topics = FilesField(
        many=False, required=False, help_text="TREC, XML, Million Query, TSV, CSV or JSON Lines."
    )
    runs = FilesField(required=False, help_text="Choose many at once: plain, gzipped or archived.")
    documents = FilesField(
        required=False,
        help_text="JSON Lines, TSV, trectext, trecweb or WARC. Only pooled documents are kept.",
    )
    qrels = FilesField(
        label="Existing judgments",
        required=False,
        help_text="Qrels that count, and are not asked for again.",
    )
    machine_labels = FilesField(
        required=False,
        help_text="Any model's grades or scores. They guide the picks and are never judgments.",
    )
    gold = FilesField(
        label="Gold documents",
        required=False,
        help_text="Qrels that are mixed in unseen, to check assessors' work.",
    )
    skip_missing = forms.BooleanField(
        label="Leave pooled documents that have no text out of the pool", required=False
    )
    replace_runs = forms.BooleanField(
        label="Replace the campaign's runs that have the same names", required=False
    )

    def __init__(self, *arguments: Any, required: Collection[str] = (), **options: Any) -> None:
        super().__init__(*arguments, **options)
        for role in required:
            self.fields[role].required = True

    @property
    def given(self) -> Files:
        """The files that are valid, by role."""
        return {role: self.cleaned_data.get(role, []) for role in Upload.Role.values}

    @property
    def options(self) -> dict[str, bool]:
        """The choices, as fields of `Import`."""
        return {
            "skips_missing_documents": self.cleaned_data["skip_missing"],
            "replaces_runs": self.cleaned_data["replace_runs"],
        }


class AdditionsForm(FilesForm):
    """An upload that begins an import into a campaign."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["topics"].help_text = "New topics need every run again, with their rankings."
        self.fields["runs"].help_text = "Scored with intervals that allow for what is unjudged."
        self.fields["documents"].help_text = "Text that the campaign lacks."

    def clean(self) -> None:
        if not any(self.given.values()) and not self.errors:
            raise forms.ValidationError("Choose at least one file.")


class ReplacementForm(forms.Form):
    file = FilesField(many=False)


class CorrectionForm(forms.Form):
    """A staged file's role, and a field `field-ROLE` for each role that a mapping may have."""

    role = forms.ChoiceField(choices=Upload.Role)
    for_all = forms.BooleanField(required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.roles = [match[1] for name in data if (match := re.fullmatch(r"field-(\w+)", name))]
        for role in self.roles:
            self.fields[f"field-{role}"] = forms.CharField(required=False, max_length=1000)

    @property
    def mapping(self) -> FieldMapping:
        chosen = {role: self.cleaned_data[f"field-{role}"] for role in self.roles}
        return {role: field for role, field in chosen.items() if field}
