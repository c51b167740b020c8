"""The site's secret key, kept in the data folder."""

import secrets
from pathlib import Path

from filelock import FileLock


def load_secret_key(data_folder: Path) -> str:
    """Read the site's key, creating it on first start in a file that only its owner can read."""
    path = data_folder / "secret-key"
    with FileLock(data_folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
