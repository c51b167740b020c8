from django.urls import path

from judging.views import campaigns, files

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("campaigns/new/", campaigns.new_campaign, name="new-campaign"),
    path("campaigns/<int:campaign_id>/settings/", campaigns.settings, name="settings"),
    path("campaigns/<int:campaign_id>/files/", files.files, name="files"),
    path(
        "campaigns/<int:campaign_id>/files/progress/", files.import_progress, name="import-progress"
    ),
]
