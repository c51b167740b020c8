"""Forms for invitations and API tokens."""

from django import forms

from judging.models import Member

MOST_INVITATIONS = 500


class InvitationForm(forms.Form):
    names = forms.CharField(
        label="Names or email addresses",
        help_text="One per line. Each gets a link, which you send to them.",
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    role = forms.TypedChoiceField(
        choices=Member.Role.choices,
        coerce=Member.Role,
        required=False,
        empty_value=Member.Role.ASSESSOR,
        help_text="Assessors only judge. Organisers see and can change everything here.",
    )

    def clean_names(self) -> list[str]:
        names = [line for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if len(names) > MOST_INVITATIONS:
            raise forms.ValidationError(f"Invite at most {MOST_INVITATIONS} people at a time.")
        return names


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=100)
    is_machine_judge = forms.BooleanField(
        label="For a machine judge: it only reads documents and gives machine labels",
        required=False,
    )
