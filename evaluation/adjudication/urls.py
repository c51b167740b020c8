from django.urls import path

from evaluation.adjudication import views

urlpatterns = [
    path("quality/cannot-judge/", views.list_cannot_judge, name="cannot-judge"),
    path("quality/disagreements/", views.list_disagreements, name="disagreements"),
    path("quality/disagreements/<int:topic_id>/", views.adjudicate_document, name="adjudicate"),
    path(
        "quality/disagreements/<int:topic_id>/next/",
        views.open_next_disagreement,
        name="next-disagreement",
    ),
]
