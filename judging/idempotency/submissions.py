"""Identify a form's submission, and store its response for a repeat of it."""

import base64
import hashlib
import json
import time
from datetime import timedelta

from cryptography.fernet import Fernet
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from pydantic import BaseModel, ConfigDict

from judging.models import StoredResponse

RETENTION = timedelta(days=1)
# A repeat that waits for the first submission holds one of the server's threads.
LONGEST_WAIT_SECONDS = 10
POLL_SECONDS = 0.05
REPEAT_NOTICE = "This form had already been sent, so nothing was done a second time."


class StillRunningError(Exception):
    """The first submission has no response yet."""


class Outcome(BaseModel):
    """A response and, for a redirect, the messages that the next page shows."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    status: int
    headers: dict[str, str]
    content: bytes
    messages: list[tuple[int, str]]


class Submission:
    """What one browser session sent from one rendering of a page.

    Django masks the CSRF token afresh for each rendering, so the token is the idempotency key.
    It is stored nowhere, so only a repeat of the request can decrypt the response.
    """

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        files = [
            (name, file.name, hash_file(file))
            for name in request.FILES
            for file in request.FILES.getlist(name)
        ]
        fields = sorted(request.POST.lists())
        sent = json.dumps([request.session.session_key, request.get_full_path(), fields, files])
        key = hashlib.sha256(sent.encode()).digest()
        self.cipher = Fernet(base64.urlsafe_b64encode(key))
        self.digest = hashlib.sha256(key).hexdigest()
        self.stored = StoredResponse.objects.filter(digest=self.digest)

    def claim_or_replay(self) -> HttpResponse | None:
        """Return None for the first submission, and the first one's response for a repeat."""
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < deadline:
            stored, is_first = StoredResponse.objects.get_or_create(digest=self.digest)
            if is_first:
                return None
            if stored.ciphertext is not None:
                plaintext = self.cipher.decrypt(bytes(stored.ciphertext))
                return self.replay(Outcome.model_validate_json(plaintext))
            time.sleep(POLL_SECONDS)
        raise StillRunningError

    def replay(self, outcome: Outcome) -> HttpResponse:
        if "Location" not in outcome.headers:
            return HttpResponse(outcome.content, status=outcome.status, headers=outcome.headers)
        # Drop the first response's own copy of the messages, if the browser received it.
        list(messages.get_messages(self.request))
        for level, text in [*outcome.messages, (messages.INFO, REPEAT_NOTICE)]:
            messages.add_message(self.request, level, text)
        return HttpResponseRedirect(outcome.headers["Location"], headers=outcome.headers)

    @transaction.atomic
    def store(self, response: HttpResponse) -> None:
        """Store the response. After a refusal or a crash, let the form be tried again instead."""
        StoredResponse.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()
        if response.status_code >= 400 or response.streaming:
            self.stored.delete()
            return
        is_redirect = isinstance(response, HttpResponseRedirect)
        outcome = Outcome(
            status=response.status_code,
            headers=dict(response.headers),
            content=response.content,
            messages=peek_at_messages(self.request) if is_redirect else [],
        )
        self.stored.update(ciphertext=self.cipher.encrypt(outcome.model_dump_json().encode()))


def hash_file(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def peek_at_messages(request: HttpRequest) -> list[tuple[int, str]]:
    storage = messages.get_messages(request)
    pending = [(message.level, str(message)) for message in storage]
    storage.used = False  # type: ignore[union-attr]
    return pending
