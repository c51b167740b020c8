from django.urls import path

from evaluation.reliability import views

urlpatterns = [
    path("reliability/", views.show_reliability, name="reliability"),
    path("planning/", views.show_planning, name="planning"),
]
