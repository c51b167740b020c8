"""Form fields for files, lists, suggested values and percentages."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from judging.campaigns.limits import LARGEST_TARGET, MOST_GRADES


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SuggestingInput(forms.TextInput):
    """A text input that offers some values, each with a description, and accepts any other."""

    def __init__(self, suggestions: Mapping[str, str], attrs: dict[str, str]) -> None:
        super().__init__({"list": "suggestions", "autocomplete": "off", **attrs})
        self.suggestions = suggestions

    def render(self, *arguments: Any, **options: Any) -> SafeString:
        listed = format_html_join("", '<option value="{}">{}</option>', self.suggestions.items())
        field = super().render(*arguments, **options)
        return format_html('{}<datalist id="suggestions">{}</datalist>', field, listed)


class FilesField(forms.FileField):
    """A file input that cleans to a list of files."""

    def __init__(self, *, many: bool = True, **options: Any) -> None:
        super().__init__(widget=ManyFilesInput if many else forms.FileInput, **options)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        files = data if isinstance(data, list) else [data]
        clean_one = super().clean
        return [cleaned for file in files or [None] if (cleaned := clean_one(file, initial))]


class ListField(forms.CharField):
    """A list, typed as text on a page or given as a list in code."""

    joiner: str
    separator: str

    def prepare_value(self, value: Any) -> Any:
        """Show a list as text."""
        return self.joiner.join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(self.prepare_value(value)) or ""
        return [part.strip() for part in re.split(self.separator, text) if part.strip()]


class TargetsField(ListField):
    joiner, separator = ", ", r"[,;\s]+"

    def to_python(self, value: Any) -> Any:
        target = forms.IntegerField(min_value=1, max_value=LARGEST_TARGET)
        return sorted({target.clean(part) for part in super().to_python(value)})


class GradeLabelsField(ListField):
    joiner, separator = "\n", "\n"
    widget = forms.Textarea(attrs={"rows": 4})

    def validate(self, value: Any) -> None:
        if not 2 <= len(value) <= MOST_GRADES:
            raise forms.ValidationError(f"Give from 2 to {MOST_GRADES} labels, lowest grade first.")


class NumberField(forms.FloatField):
    def prepare_value(self, value: Any) -> Any:
        """Show 95, not 95.0."""
        return f"{value:.15g}" if isinstance(value, float) else value


class PercentField(NumberField):
    """A number that is shown as a percentage and cleaned to a fraction."""

    def clean(self, value: Any) -> float:
        return super().clean(value) / 100
