from django.urls import path

from evaluation.topics import views

urlpatterns = [
    path("topics/", views.list_topics, name="topics"),
    path("topics/<int:topic_id>/", views.show_topic, name="topic"),
    path("topics/select/", views.change_selection, name="select"),
]
