"""A campaign's images, and the fields that its documents have."""

from django.db import models

from judging.campaigns.models import Campaign


class Image(models.Model):
    """A picture or a PDF's page, as WebP. It is in the database, as machines share no disk."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="images", db_index=False)
    # Of the content, so that documents share an image and a browser can keep it.
    digest = models.CharField(max_length=32)
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "digest"], name="one_image_per_digest")
        ]

    def __str__(self) -> str:
        return self.digest


class DocumentField(models.Model):
    """A field that some of a campaign's documents have, and how it is shown."""

    class Role(models.TextChoices):
        TITLE = "title"
        TEXT = "text"
        MEDIA = "media", "Image or PDF"
        SHOWN = "shown"
        HIDDEN = "hidden"

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="document_fields", db_index=False
    )
    name = models.TextField()
    role = models.CharField(max_length=10, choices=Role)
    # An organiser set the role on its page, so it holds for every document, now and later.
    is_chosen = models.BooleanField(default=False)
    # The first document that had the field, and the start of its value.
    example_key = models.TextField()
    example = models.TextField()
    # It holds URLs, or the names of images or PDFs.
    may_be_media = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="one_field_per_name")
        ]

    def __str__(self) -> str:
        return self.name
