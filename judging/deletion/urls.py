from django.urls import include, path

from judging.deletion import views

in_campaign = [
    path("delete/", views.delete, name="delete-campaign"),
    path("undelete/", views.undelete, name="undelete-campaign"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
