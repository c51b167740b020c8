from django.urls import path

from evaluation.views.freshness import freshness

urlpatterns = [
    path("campaigns/<int:campaign_id>/freshness/<slug:name>/", freshness, name="freshness"),
]
