"""The stored responses to recent form submissions."""

from django.db import models
from django.utils import timezone


class StoredResponse(models.Model):
    """The response to one submission of a form."""

    # Identifies the submission, but cannot decrypt its response.
    digest = models.CharField(max_length=64, unique=True)
    # Null while the view is running. It is encrypted because it may show links or a token.
    ciphertext = models.BinaryField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Response {self.digest}"
