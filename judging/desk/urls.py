from django.urls import include, path

from judging.desk.views import desk, development, topics

in_campaign = [
    path("desk/", desk.desk, name="desk"),
    path("desk/sync/", desk.sync, name="desk-sync"),
    path("desk/claim/", desk.claim_outbox, name="desk-claim"),
    path("desk/subtopics/", desk.subtopics, name="desk-subtopics"),
    path("desk/topics/", topics.list_topics, name="desk-topics"),
    path("desk/choose/", development.choose_query, name="choose-query"),
    path("desk/write/<int:assignment_id>/", development.write_topic, name="write-topic"),
    path(
        "desk/give-back/<int:assignment_id>/", development.give_back_query, name="give-back-query"
    ),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
