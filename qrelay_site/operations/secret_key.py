import secrets
from pathlib import Path

from filelock import FileLock


def load_secret_key(data_folder: Path) -> str:
    """The site's key, made on first start and readable by its owner alone."""
    path = data_folder / "secret-key"
    with FileLock(data_folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
