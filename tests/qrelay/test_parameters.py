import json

import pytest

from qrelay.errors import InputError
from qrelay.parameters import DEFAULT_PARAMETERS, Parameters

STORED = DEFAULT_PARAMETERS.to_json()


def test_parameters_survive_json():
    assert Parameters.from_json(json.loads(json.dumps(STORED))) == DEFAULT_PARAMETERS


@pytest.mark.parametrize(
    ("stored", "named"),
    [
        (STORED | {"moderation": float("nan")}, "moderation"),
        (STORED | {"kernel_decay": 1e300}, "kernel_decay"),
        (STORED | {"run": STORED["run"] | {"campaign_sd": 0}}, "run.campaign_sd"),
        (STORED | {"inflation": "1"}, "inflation"),
        (STORED | {"surplus": 1}, "surplus"),
        ({}, "intercept"),
        ([], "parameters"),
    ],
)
def test_invalid_parameters_are_refused_by_name(stored, named):
    with pytest.raises(InputError, match=f"model's {named} is invalid"):
        Parameters.from_json(stored)
