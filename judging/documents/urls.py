from django.urls import include, path

from judging.documents import views

in_campaign = [
    path("settings/documents/", views.layout, name="document-layout"),
    path("settings/documents/preview/", views.preview_layout, name="preview-layout"),
    path("images/<slug:digest>/", views.image, name="image"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
