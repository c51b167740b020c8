from django.urls import path

from evaluation.cost import views

urlpatterns = [
    path("cost/", views.show_cost, name="cost"),
]
