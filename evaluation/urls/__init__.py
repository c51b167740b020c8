from evaluation.urls import dashboard, reports

urlpatterns = [*dashboard.urlpatterns, *reports.urlpatterns]
