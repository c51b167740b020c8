"""Create a campaign from code: the command line, the API and the demo."""

from typing import Any

from judging.campaigns.forms import DesignForm
from judging.models import Campaign
from qrelay.errors import InputError


def create_campaign(name: str, *, seed: int | None = None, **design: Any) -> Campaign:
    """Create a draft campaign. Fields of `DesignForm` that are not given take their defaults."""
    defaults = {key: field.initial for key, field in DesignForm.base_fields.items()}
    given = {key: value for key, value in design.items() if value is not None}
    form = DesignForm(defaults | given | {"name": name})
    if not form.is_valid():
        field, (problem, *_) = next(iter(form.errors.items()))
        raise InputError(f"{form[field].label}: {problem}")
    if seed is not None:
        form.instance.seed = seed
    return form.save()
