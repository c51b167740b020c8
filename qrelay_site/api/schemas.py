"""Schemas that several operations share."""

from typing import Any

from ninja import Field, Schema

from judging import models
from judging.documents.images import link_image, list_images
from judging.documents.storage import read_shown_text, select_shown


class Problem(Schema):
    detail: str


def replies(shape: Any, status: int = 200) -> dict[Any, Any]:
    return {status: shape, frozenset({400, 401, 403, 404, 422}): Problem}


class Subtopic(Schema):
    id: str
    text: str


class Topic(Schema):
    id: str = Field(validation_alias="key")
    query: str
    reformulation: str
    description: str
    narrative: str
    subtopics: list[Subtopic]


class ShownDocument(Schema):
    id: str = Field(validation_alias="key")
    text: str = Field(description="The title, the text and the fields shown, without markup.")
    images: list[str] = Field(description="The paths of its images and of its PDFs' pages.")

    @staticmethod
    def resolve_text(stored: models.Document) -> str:
        return read_shown_text(stored)

    @staticmethod
    def resolve_images(stored: models.Document) -> list[str]:
        digests = list_images(select_shown(stored.fields, stored.media))
        return [link_image(stored, digest, "api:show_image") for digest in digests]
