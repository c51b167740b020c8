from django.core.wsgi import get_wsgi_application

from qrelay_site.startup import load_site

load_site()
application = get_wsgi_application()
