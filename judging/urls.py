"""The app's pages. Each feature lists its own."""

from django.urls import include, path

FEATURES = ("accounts", "assignments", "campaigns", "deletion", "desk", "documents", "imports")

urlpatterns = [path("", include(f"judging.{feature}.urls")) for feature in FEATURES]
