"""The form for an organiser's grade of one document."""

from typing import Any

from django import forms

from evaluation.quality.page import name_grades
from judging.campaigns.edit_forms import EditForm
from judging.campaigns.limits import LONGEST_TEXT
from judging.kinds import kind_of
from judging.models import Topic

NO_SUBTOPIC = "none of these"


class AdjudicationForm(EditForm, forms.Form):
    """The fields of a judgment that the campaign's kind uses."""

    coupled_fields = frozenset({"first_query_grade", "grade", "subtopics"})

    first_query_grade = forms.TypedChoiceField(
        label="Grade for the first query", coerce=int, widget=forms.RadioSelect
    )
    grade = forms.TypedChoiceField(coerce=int, widget=forms.RadioSelect)
    subtopics = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    note = forms.CharField(
        required=False, max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, topic: Topic, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial)
        kind, grades = kind_of(topic.campaign), list(enumerate(name_grades(topic.campaign)))
        self.min_grade = topic.campaign.min_grade
        choices: dict[str, list[Any]] = {
            "grade": grades,
            "first_query_grade": grades if kind.has_reformulation else [],
            "subtopics": list_subtopic_choices(topic) if kind.has_subtopics else [],
        }
        for name, offered in choices.items():
            if offered and isinstance(field := self.fields[name], forms.ChoiceField):
                field.choices = offered
            else:
                del self.fields[name]

    def clean_subtopics(self) -> list[str]:
        covered, grade = self.cleaned_data["subtopics"], self.cleaned_data.get("grade")
        if covered and grade == 0:
            raise forms.ValidationError("A document that covers a subtopic needs a grade above 0.")
        if not covered and grade is not None and grade >= self.min_grade:
            raise forms.ValidationError("Select the subtopics that this relevant document covers.")
        return [key for key in covered if key != NO_SUBTOPIC]


def list_subtopic_choices(topic: Topic) -> list[tuple[str, str]]:
    listed = [(subtopic.id, subtopic.text) for subtopic in topic.subtopics]
    return [*listed, (NO_SUBTOPIC, "None of these")] if listed else []
