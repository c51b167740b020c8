from django.urls import URLPattern, URLResolver, include, path

from judging.imports.views import history, staged

of_import = [
    path("", staged.show_import, name="import"),
    path("progress/", staged.show_progress, name="import-progress"),
    path("confirm/", staged.confirm_import, name="confirm-import"),
    path("cancel/", staged.stop_import, name="cancel-import"),
    path("discard/", staged.discard_import, name="discard-import"),
    path("file/<int:upload_id>/", staged.change_file, name="change-file"),
    path("withdraw/", history.withdraw_import, name="withdraw-import"),
    path("restore/", history.restore_import, name="restore-import"),
]
in_files: list[URLPattern | URLResolver] = [
    path("", history.files, name="files"),
    path("runs/withdraw/", history.withdraw_run, name="withdraw-run"),
    path("runs/restore/", history.restore_run, name="restore-run"),
    path("<int:import_id>/", include(of_import)),
]

urlpatterns = [path("campaigns/<int:campaign_id>/files/", include(in_files))]
