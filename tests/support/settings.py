"""The real settings, kept away from the developer's own data and services."""

import atexit
import os
import shutil
import tempfile

os.environ["QRELAY_DATA"] = tempfile.mkdtemp(prefix="qrelay-tests-")
atexit.register(shutil.rmtree, os.environ["QRELAY_DATA"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "QRELAY_URL"):
    os.environ.pop(name, None)
# A throwaway server, for a test that runs others on PostgreSQL.
if url := os.environ.get("QRELAY_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from qrelay_site.settings import *  # noqa: E402, F403
