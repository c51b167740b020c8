"""Download the images and PDFs that records name by URL. Only a command may call this."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from urllib.parse import quote

from qrelay.formats.media import pages
from qrelay.formats.media.pages import MediaError

_THREADS = 8
_IDLE_SECONDS = 15
_TOTAL_SECONDS = 120


class _ConnectionError(MediaError):
    """The host gave no answer, as opposed to a refusal."""


def download_all(urls: Iterable[str]) -> Iterator[tuple[str, bytes | MediaError]]:
    """Yield each URL with its content or its failure. Only a few are in memory at a time."""
    remaining = iter(urls)
    # Hosts for which a whole round failed. Waiting for each of their URLs could take hours.
    unreachable: dict[str, MediaError] = {}

    def download(url: str) -> bytes | MediaError:
        return unreachable.get(_get_host(url)) or _download(url)

    with ThreadPoolExecutor(_THREADS) as threads:
        while some := list(islice(remaining, 2 * _THREADS)):
            results = list(threads.map(download, some))
            yield from zip(some, results, strict=True)
            hosts = set(map(_get_host, some))
            failures = [result for result in results if isinstance(result, _ConnectionError)]
            if len(hosts) == 1 and len(failures) == len(some):
                unreachable[hosts.pop()] = failures[0]


def _get_host(url: str) -> str:
    return url.split("/")[2]


def _download(url: str) -> bytes | MediaError:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    content, deadline = bytearray(), time.monotonic() + _TOTAL_SECONDS
    try:
        request = Request(quote(url, "%/:?#[]@!$&'()*+,;="), headers={"User-Agent": "qrelay"})
        with urlopen(request, timeout=_IDLE_SECONDS) as response:
            while len(content) <= pages.MEDIA_BYTES and (chunk := response.read(2**14)):
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
                content += chunk
    except HTTPError as error:
        error.close()
        return MediaError(f"could not be downloaded (HTTP {error.code})")
    except (OSError, HTTPException, ValueError) as error:
        return _ConnectionError(f"could not be downloaded ({getattr(error, 'reason', error)})")
    return bytes(content)
