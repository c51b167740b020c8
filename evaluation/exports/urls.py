from django.urls import path

from evaluation.exports import views

urlpatterns = [
    path("exports/", views.list_exports, name="exports"),
    path("exports/<slug:name>/", views.download_export, name="export"),
    path("exports/releases/<int:number>/", views.download_release, name="release"),
]
