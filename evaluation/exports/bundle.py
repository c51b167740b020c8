"""A release's zip file. It has no date or release number, so its bytes are reproducible."""

import hashlib
from collections.abc import Iterable
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from evaluation.exports.formats import EXPORTS
from evaluation.exports.release_content import collect_release
from evaluation.exports.release_report import render_report
from evaluation.scores.campaign_data import CampaignData
from judging.database.bulk import in_batches
from qrelay.releases.location import CHECKSUMS, MANIFEST, POOLS, REPORT
from qrelay.releases.writer import write_manifest, write_pools

UNIX = 3
READABLE_FILE = 0o100644 << 16


def write_bundle(data: CampaignData, file: IO[bytes]) -> None:
    """Write a zip of the public exports, the files that score runs, the report and checksums."""
    exports = [
        export
        for export in EXPORTS.values()
        if export.is_public and not export.explain_unavailable(data.campaign)
    ]
    release = collect_release(data)
    with ZipFile(file, "w") as bundle:
        sums = {e.file: add_file(bundle, e.file, e.write(data)) for e in exports}
        sums[MANIFEST] = add_file(bundle, MANIFEST, write_manifest(release))
        sums[POOLS] = add_file(bundle, POOLS, write_pools(release))
        sums[REPORT] = add_file(bundle, REPORT, [render_report(data, release, exports)])
        add_file(bundle, CHECKSUMS, [f"{sums[name]}  {name}\n" for name in sorted(sums)])


def add_file(bundle: ZipFile, name: str, lines: Iterable[str]) -> str:
    """Add a file to the bundle, and return its SHA-256 checksum."""
    entry, checksum = ZipInfo(name), hashlib.sha256()
    entry.compress_type = ZIP_DEFLATED
    entry.create_system, entry.external_attr = UNIX, READABLE_FILE
    with bundle.open(entry, "w", force_zip64=True) as file:
        for some in in_batches(lines, size_of=len):
            content = "".join(some).encode()
            checksum.update(content)
            file.write(content)
    return checksum.hexdigest()
