from django import forms

MOST_INVITATIONS = 500


class InvitationForm(forms.Form):
    names = forms.CharField(
        label="Names or email addresses",
        help_text="One a line. Each gets a link, which you send to them.",
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    is_organiser = forms.BooleanField(
        label="As organisers, who see and can change everything here", required=False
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
