"""The base of all tables and plots."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Figure:
    """A table or a plot that a page shows, and that can be downloaded as a file."""

    # Unique on its page. It is also the name of the file.
    name: str
    title: str

    content_type: ClassVar[str]
    suffix: ClassVar[str]

    def render_file(self) -> str:
        """Render the content of the downloaded file."""
        raise NotImplementedError
