from django.urls import include, path

from evaluation.views import cost, disagreements, exports, quality

pages = [
    path("cost/", cost.cost, name="cost"),
    path("quality/", quality.quality, name="quality"),
    path("quality/set-aside/", quality.set_aside, {"is_excluded": True}, name="set-aside"),
    path("quality/restore/", quality.set_aside, {"is_excluded": False}, name="restore"),
    path("quality/cannot-judge/", quality.cannot_judge, name="cannot-judge"),
    path("quality/disagreements/", disagreements.disagreements, name="disagreements"),
    path("quality/disagreements/<int:topic_id>/", disagreements.settle, name="settle"),
    path(
        "quality/disagreements/<int:topic_id>/next/",
        disagreements.next_in_queue,
        name="next-disagreement",
    ),
    path("exports/", exports.exports, name="exports"),
    path("exports/<slug:name>/", exports.download_export, name="export"),
    path("exports/releases/<int:number>/", exports.download_release, name="release"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(pages))]
