from django.urls import include, path

from evaluation.steering import CutoffForm, SelectionForm, TopUpForm
from evaluation.views import dashboard
from evaluation.views.freshness import freshness
from evaluation.views.steering import steer

pages = [
    path("", dashboard.overview, name="dashboard"),
    path("runs/", dashboard.runs, name="runs"),
    path("runs/<int:position>/", dashboard.run, name="run"),
    path("runs/top-up/", steer, {"form_class": TopUpForm, "back": "runs"}, name="top-up"),
    path("runs/cutoff/", steer, {"form_class": CutoffForm, "back": "runs"}, name="cutoff"),
    path("topics/", dashboard.topics, name="topics"),
    path("topics/<int:topic_id>/", dashboard.topic, name="topic"),
    path("topics/select/", steer, {"form_class": SelectionForm, "back": "topics"}, name="select"),
    path("reliability/", dashboard.reliability, name="reliability"),
    path("planning/", dashboard.planning, name="planning"),
    path("freshness/<slug:name>/", freshness, name="freshness"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(pages))]
