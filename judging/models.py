"""Every model of the app. Each is defined in the folder of its feature."""

from judging.accounts.models import AuditEntry, Credential, Member
from judging.assignments.models import Assignment
from judging.budget.models import Overhead
from judging.campaigns.changes import Change
from judging.campaigns.models import Campaign, Run
from judging.idempotency.models import StoredResponse
from judging.imports.models import Import, Upload, UploadChunk
from judging.jobs.models import Job, Worker
from judging.log.models import Gold, Judgment
from judging.selection.models import StoredPlan, StoredStrategyState
from judging.topics.models import Document, Subtopic, Topic, TopicPool, TopicRuns

__all__ = [
    "Assignment",
    "AuditEntry",
    "Campaign",
    "Change",
    "Credential",
    "Document",
    "Gold",
    "Import",
    "Job",
    "Judgment",
    "Member",
    "Overhead",
    "Run",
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
