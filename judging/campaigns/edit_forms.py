"""Edit forms that keep what somebody else saved while the page was open."""

import json
from typing import Any

from django import forms
from django.core.validators import EMPTY_VALUES
from django.http import QueryDict

from qrelay.wording import shorten

SHOWN = "shown_values"


class EditForm(forms.BaseForm):
    """A form that does a three-way merge of the values shown, submitted and now stored.

    A field that the user left alone takes its stored value. One that both changed is an error,
    and submitting again overrules the other change.
    """

    # Fields that mean something only together, so that changes to any two of them conflict.
    coupled_fields: frozenset[str] = frozenset()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields[SHOWN] = forms.CharField(
            widget=forms.HiddenInput, required=False, initial=lambda: json.dumps(self.stored)
        )

    @property
    def stored(self) -> dict[str, Any]:
        """The stored value of each field, with None for any that is empty."""
        values = {name: self[name].initial for name in self.fields if name != SHOWN}
        return {name: None if value in EMPTY_VALUES else value for name, value in values.items()}

    def full_clean(self) -> None:
        conflicts = self.merge() if self.is_bound else []
        super().full_clean()
        getattr(self, "cleaned_data", {}).pop(SHOWN, None)
        for name in conflicts:
            self.add_error(
                name,
                f"Somebody changed this to {self.describe_stored(name)} after you opened the page. "
                "Save again to replace that.",
            )

    def merge(self) -> list[str]:
        """Bring others' changes into the data, and return the names of the fields in conflict."""
        shown, stored = self.read_shown(), self.stored
        edited = {name for name in shown if self.differs(name, shown[name])}
        if edited & self.coupled_fields:
            edited |= self.coupled_fields
        outdated = [
            name
            for name in stored
            if (name not in shown or shown[name] != stored[name])
            and self.differs(name, stored[name])
        ]
        self.replace_data({name: stored[name] for name in outdated if name not in edited})
        self.replace_data({SHOWN: json.dumps(stored)})
        return [name for name in outdated if name in edited]

    def read_shown(self) -> dict[str, Any]:
        """Read the values that the page showed. A script that sends none means to set them all."""
        try:
            shown = dict(json.loads(self.data.get(SHOWN, "")))
        except (TypeError, ValueError):
            return self.stored
        return {name: shown[name] for name in self.stored if name in shown}

    def differs(self, name: str, value: Any) -> bool:
        return self.fields[name].has_changed(value, self[name].data)

    def replace_data(self, values: dict[str, Any]) -> None:
        data = QueryDict(mutable=True)
        data.update(self.data)
        for name, value in values.items():
            items = value if isinstance(value, list) else [value]
            data.setlist(name, [str(item) for item in items if item is not None])
        self.data = data

    def describe_stored(self, name: str) -> str:
        value = self.fields[name].prepare_value(self.stored[name])
        if isinstance(value, bool):
            return "on" if value else "off"
        text = ", ".join(value) if isinstance(value, list) else str(value)
        return "nothing" if value is None else f"“{shorten(text, 300)}”"
