"""The forms with which files are uploaded."""

from typing import Any

from django import forms

from judging.campaigns.fields import FilesField
from judging.imports.batches import Files
from judging.models import Upload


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

    @property
    def given(self) -> Files:
        return {role: self.cleaned_data.get(role, []) for role in Upload.Role.values}


class TrackFilesForm(FilesForm):
    """The first upload of a campaign, which needs topics, runs and documents."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for role in (Upload.Role.TOPICS, Upload.Role.RUNS, Upload.Role.DOCUMENTS):
            self.fields[role].required = True


class AdditionsForm(FilesForm):
    """An upload into an open campaign."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        del self.fields["topics"], self.fields["skip_missing"]
        self.fields["runs"].label = "Late runs"
        self.fields["runs"].help_text = "Scored with intervals that allow for what is unjudged."
        self.fields["documents"].help_text = "Text for late runs' documents and gold documents."

    def clean(self) -> None:
        if not any(self.given.values()):
            raise forms.ValidationError("Choose at least one file.")
