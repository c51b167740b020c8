import re
from pathlib import Path

import qrelay


def test_the_manuals_examples_run(capsys):
    page = Path(__file__).parents[2].joinpath("docs", "library.md").read_text()

    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example)

    assert capsys.readouterr().out.startswith("AP dense 0.375 ")


def test_every_public_name_loads():
    assert all(getattr(qrelay, name).__name__ == name for name in qrelay.__all__)
