"""The Django project: settings, URLs, the Celery app and the command line."""

import os

# Before numpy loads. Our matrices are small, and idle BLAS threads spin on cores that others need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
