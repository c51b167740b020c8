from django.urls import path

from evaluation.pages import views

urlpatterns = [
    path("freshness/<slug:name>/", views.show_freshness, name="freshness"),
]
