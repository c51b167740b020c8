"""The app's pages. Each feature lists its own."""

from django.urls import include, path

FEATURES = (
    "adjudication",
    "cost",
    "exports",
    "overview",
    "pages",
    "quality",
    "reliability",
    "runs",
    "topics",
)

urlpatterns = [
    path("campaigns/<int:campaign_id>/", include(f"evaluation.{feature}.urls"))
    for feature in FEATURES
]
