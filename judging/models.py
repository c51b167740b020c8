"""Every model of the app. Each is defined in the folder of its feature."""

from judging.accounts.models import AuditEntry, Credential, Member
from judging.assignments.models import Assignment
from judging.budget.models import Overhead
from judging.campaigns.changes import Change
from judging.campaigns.models import Campaign, Run
from judging.documents.models import DocumentField, Image
from judging.idempotency.models import StoredResponse
from judging.imports.models import Import, Upload, UploadChunk
from judging.jobs.models import Job, Worker
from judging.log.models import Gold, Judgment
from judging.selection.models import StoredPlan, StoredStrategyState
from judging.topics.models import (
    Attachment,
    Document,
    StoredPage,
    Subtopic,
    Topic,
    TopicPool,
    TopicRuns,
)

__all__ = [
    "Assignment",
    "Attachment",
    "AuditEntry",
    "Campaign",
    "Change",
    "Credential",
    "Document",
    "DocumentField",
    "Gold",
    "Image",
    "Import",
    "Job",
    "Judgment",
    "Member",
    "Overhead",
    "Run",
    "StoredPage",
    "StoredPlan",
    "StoredResponse",
    "StoredStrategyState",
    "Subtopic",
    "Topic",
    "TopicPool",
    "TopicRuns",
    "Upload",
    "UploadChunk",
    "Worker",
]
