from judging.models.campaigns import Campaign, Lessons, Run
from judging.models.credentials import Credential
from judging.models.imports import Import, Upload, UploadChunk
from judging.models.jobs import Job, Worker
from judging.models.judgments import Assignment, Gold, Judgment, Overhead
from judging.models.people import Action, Member
from judging.models.topics import Document, Queue, Topic, TopicPool, TopicRuns

__all__ = [
    "Action",
    "Assignment",
    "Campaign",
    "Credential",
    "Document",
    "Gold",
    "Import",
    "Job",
    "Judgment",
    "Lessons",
    "Member",
    "Overhead",
    "Queue",
    "Run",
    "Topic",
    "TopicPool",
    "TopicRuns",
    "Upload",
    "UploadChunk",
    "Worker",
]
