from django.urls import path

from evaluation.quality import views

urlpatterns = [
    path("quality/", views.show_quality, name="quality"),
    path("quality/exclude/", views.change_exclusion, {"is_excluded": True}, name="exclude"),
    path("quality/restore/", views.change_exclusion, {"is_excluded": False}, name="restore"),
]
