"""The WSGI application."""

from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from qrelay_site.operations.startup import load_site

load_site()
application = get_wsgi_application()
# Django loads the pages on the first request, which would keep somebody waiting.
import_module(settings.ROOT_URLCONF)
