from django.urls import include, path

from judging.imports import views

in_campaign = [
    path("files/", views.files, name="files"),
    path("files/progress/", views.import_progress, name="import-progress"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
