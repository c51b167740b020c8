"""CPU time and peak memory of `qrelay backup` and `qrelay restore`, at two sizes."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.site import Site
from tests.support.track import write_track

NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
# Random text, which is the worst case for compression.
DOCUMENTS = f"""{NUMBERS}
INSERT INTO judging_document (campaign_id, key, digest, is_html, title, text)
SELECT 1, 'filler-' || i, i, 0, '', hex(randomblob(1000)) FROM n"""


def fill(site, track, count):
    site.run("create", "trial", *track.arguments, "--qrels", track.qrels, "--strategy", "depth")
    site.query(DOCUMENTS, count)
    names = [row[1] for row in site.query("PRAGMA table_info(judging_judgment)")]
    copied = ", ".join(name for name in names if name not in ("id", "submission_id"))
    site.query(
        f"{NUMBERS} INSERT INTO judging_judgment (submission_id, {copied}) SELECT "
        f"lower(hex(randomblob(16))), {copied} FROM n, (SELECT * FROM judging_judgment LIMIT 1)",
        count,
    )


def measure(site, *arguments):
    _, status, usage = os.wait4(site.spawn(*arguments).pid, 0)
    assert status == 0, site.log.read_text()
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    print("| Judgments, and 2 kB documents | Archive | Backup | Restore |\n|--:|--:|--:|--:|")
    for count in parser.parse_args().sizes:
        with TemporaryDirectory() as scratch:
            old, new = Site(Path(scratch, "old")), Site(Path(scratch, "new"))
            fill(old, write_track(Path(scratch, "track")), count)
            archive = Path(scratch, "backup.zip")
            saving, restoring = measure(old, "backup", archive), measure(new, "restore", archive)
            size = f"{archive.stat().st_size / 2**20:.0f} MB"
            print(f"| {count:,} of each | {size} | {saving} | {restoring} |", flush=True)


if __name__ == "__main__":
    main()
