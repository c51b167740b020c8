from django.urls import path

from evaluation.runs import views

urlpatterns = [
    path("runs/", views.list_runs, name="runs"),
    path("runs/<int:position>/", views.show_run, name="run"),
    path("runs/top-up/", views.request_top_up, name="top-up"),
    path("runs/cutoff/", views.change_cutoff, name="cutoff"),
]
