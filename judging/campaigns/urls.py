from django.urls import path

from judging.campaigns import views

urlpatterns = [
    path("", views.home, name="home"),
    path("campaigns/new/", views.new_campaign, name="new-campaign"),
    path("campaigns/<int:campaign_id>/settings/", views.settings, name="settings"),
]
