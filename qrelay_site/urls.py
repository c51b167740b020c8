from django.urls import include, path

urlpatterns = [
    path("", include("judging.urls")),
    path("", include("evaluation.urls")),
]
