"""The site in one process, with its worker in children when there is no broker."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import waitress.server
from django.conf import settings
from filelock import FileLock, Timeout

from judging.campaigns.limits import LARGEST_UPLOAD_BYTES
from judging.jobs.background import QUEUES
from qrelay.errors import InputError
from qrelay_site.operations.children import exit_at_once_when_stopped
from qrelay_site.operations.embedded import start_children
from qrelay_site.operations.sweeper import Sweeper
from qrelay_site.wsgi import application

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = ("0.0.0.0", "::")


@contextmanager
def listening(host: str, port: int) -> Iterator[str]:
    """Bind, give the site's address to the block, then serve until stopped."""
    with sole_server():
        server = bind(host, port)
        address = remember_address(host, int(server.getsockname()[1]))
        if not settings.CELERY_BROKER_URL:
            start_children(QUEUES)
            Sweeper(QUEUES).start()
        yield address
        exit_at_once_when_stopped()
        server.run()


@contextmanager
def sole_server() -> Iterator[None]:
    try:
        lock = FileLock(settings.DATA_FOLDER / "server.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"A server is already running on {settings.DATA_FOLDER}. "
            "Stop it, or set QRELAY_DATA to another folder."
        ) from None
    with lock:
        yield


def bind(host: str, port: int) -> waitress.server.TcpWSGIServer:
    # Requests that wait for a thread are normal under load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return waitress.server.TcpWSGIServer(
            application,
            host=host,
            port=port,
            threads=4,
            connection_limit=900,
            asyncore_use_poll=True,
            max_request_body_size=LARGEST_UPLOAD_BYTES,
            # Django decides whether to believe a proxy's headers.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from error


def remember_address(host: str, port: int) -> str:
    """Store the server's address, for the links that other commands print."""
    name = LOOPBACK if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    address = settings.PUBLIC_URL or f"http://{name}:{port}"
    (settings.DATA_FOLDER / "address").write_text(address)
    return address
