"""One settings module, read from the environment. docs/deploy.md lists the variables."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from platformdirs import user_data_path

from qrelay.errors import InputError
from qrelay_site.operations.secret_key import load_secret_key

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside the package.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_FOLDER = Path(os.environ.get("QRELAY_DATA") or user_data_path("qrelay")).expanduser().resolve()
DATA_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = os.environ.get("QRELAY_SECRET_KEY") or load_secret_key(DATA_FOLDER)

PUBLIC_URL = os.environ.get("QRELAY_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_ENGINE = "judging.accounts.sessions"
SESSION_COOKIE_AGE = 60 * 24 * 3600

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
    "judging",
    "evaluation",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "judging.accounts.sessions.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "judging.idempotency.middleware.IdempotencyMiddleware",
]

ROOT_URLCONF = "qrelay_site.urls"

OIDC_ISSUER = os.environ.get("QRELAY_OIDC_ISSUER", "").rstrip("/")
OIDC_CLIENT_ID = os.environ.get("QRELAY_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("QRELAY_OIDC_CLIENT_SECRET", "")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.contrib.humanize.templatetags.humanize", "judging.page_tags"],
        },
    }
]

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
# Served from where they were installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
# File names carry no version, so browsers must ask, or an upgrade could mix old and new scripts.
WHITENOISE_MAX_AGE = 0

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

DATABASE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_FOLDER / "qrelay.sqlite3",
}
if database_url := os.environ.get("DATABASE_URL"):
    if urlsplit(database_url).scheme not in ("postgres", "postgresql", "sqlite"):
        raise InputError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE.")
    DATABASE = dict(dj_database_url.parse(database_url))
if DATABASE["ENGINE"].endswith("sqlite3"):
    DATABASE["CONN_MAX_AGE"] = None
    DATABASE["OPTIONS"] = {
        # A transaction that reads and then writes would otherwise fail at once when two meet.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # FULL keeps an acknowledged judgment through a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASE["CONN_HEALTH_CHECKS"] = True
    DATABASE.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 10}
DATABASES = {"default": DATABASE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = os.environ.get("REDIS_URL", "")
CELERY_TASK_IGNORE_RESULT = True
# Job rows, not late acknowledgements, bring back the work of a killed worker. With a prefetch of
# one, a single acknowledgement lost with Redis would keep a worker from ever taking another task.
CELERY_WORKER_PREFETCH_MULTIPLIER = 4
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
# The sweep resends lost messages, so a request need not wait on a broker that is down.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

DATA_UPLOAD_MAX_NUMBER_FILES = 2000

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": os.environ.get("QRELAY_LOG", "WARNING").upper()},
}
