from judging.urls import campaigns, desk, people

urlpatterns = [*campaigns.urlpatterns, *desk.urlpatterns, *people.urlpatterns]
