from django.urls import include, path

from judging.assignments import views

in_campaign = [
    path("assignments/", views.assignments, name="assignments"),
    path("assignments/<int:assignment_id>/release/", views.release, name="release-topic"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
