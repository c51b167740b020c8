"""The site's URLs."""

from django.urls import include, path

from qrelay_site.api import api
from qrelay_site.operations.health import health

urlpatterns = [
    path("api/", api.urls),
    path("health/", health, name="health"),
    path("", include("judging.urls")),
    path("", include("evaluation.urls")),
]
