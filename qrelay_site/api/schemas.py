"""Schemas that several operations share."""

from typing import Any

from ninja import Field, Schema

from judging import models
from qrelay.data.documents import Document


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
    text: str = Field(description="The title and the text, without markup.")

    @staticmethod
    def resolve_text(stored: models.Document) -> str:
        return Document(stored.key, stored.title, stored.text, stored.is_html).shown_text
