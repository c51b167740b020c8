"""Find the text of wanted documents: in an import's files, then in the corpus of earlier ones."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Length

from judging.campaigns.limits import LARGEST_KEPT_CORPUS_BYTES
from judging.imports.documents import store_documents
from judging.imports.left_out import find_textless, list_left_out
from judging.imports.uploads import StagedFile, files_on_disk, name_files
from judging.log.topic_states import load_topic_states
from judging.models import Campaign, Document, Import, TopicPool, Upload, UploadChunk
from qrelay.errors import InputError
from qrelay.wording import count_of


def find_text(batch: Import, files: Sequence[StagedFile], pooled: set[str]) -> set[str]:
    """Get text for the documents that an import pools, and return those that still have none.

    Its own files may also supply documents that earlier imports left without.
    """
    campaign = batch.campaign
    missing = find_textless(campaign, pooled)
    if files:
        left_out = {key for _, keys in list_left_out(campaign) for key in keys}
        earlier = find_textless(campaign, list_pooled(campaign) | left_out)
        wanted = missing | earlier if earlier else missing
        unfound = store_documents(batch, files, wanted)
        found = count_of(len(wanted) - len(unfound), "pooled document")
        batch.changes.append(f"Adds the text of {found}.")
        if unfound == wanted and campaign.documents.exists():
            batch.changes.append("A document keeps its text until that text's file is withdrawn.")
        if joining := len((left_out & wanted) - unfound):
            count = count_of(joining, "document")
            batch.changes.append(f"Returns to the pools {count} that had been left out.")
            batch.omissions.append(f"Of those, {count} joined the pools when their text arrived.")
        missing &= unfound
    return search_corpus(batch, missing, files)


def recover_text(batch: Import) -> None:
    """Take from the rest of the corpus the pooled documents whose text was withdrawn."""
    campaign = batch.campaign
    if not remembered_corpus(campaign).exists():
        return
    withdrawn = Document.stored.filter(
        campaign=campaign, upload__in=batch.uploads.filter(is_counted=False)
    )
    states = load_topic_states(campaign, campaign.topics.all())
    pooled = {key for _, state in states for key in state.pool.documents}
    lost = pooled.intersection(withdrawn.values_list("key", flat=True))
    # This may be a worker, which downloads nothing.
    batch.via = Import.Via.API
    search_corpus(batch, find_textless(campaign, lost))


def list_pooled(campaign: Campaign) -> set[str]:
    pools = TopicPool.objects.filter(topic__campaign=campaign)
    pools = pools.exclude(topic__upload__batch__status=Import.Status.WAITING)
    return set().union(*pools.values_list("documents", flat=True).iterator(chunk_size=50))


def remembered_corpus(campaign: Campaign) -> QuerySet[Upload]:
    """Select the files of documents that can be read again, newest import first."""
    is_stored = Exists(UploadChunk.objects.filter(upload=OuterRef("pk")))
    files = Upload.objects.filter(batch__campaign=campaign, role=Upload.Role.DOCUMENTS)
    return files.filter(~Q(local_path="") | is_stored, is_counted=True).order_by("-batch", "pk")


def search_corpus(batch: Import, missing: set[str], given: Sequence[StagedFile] = ()) -> set[str]:
    """Look for documents in the remembered corpus. Their text belongs to the file that has it."""
    searched = {(file.path, repr(file.fields)) for file in given}
    with files_on_disk(remembered_corpus(batch.campaign) if missing else ()) as corpus:
        for _, group in groupby(corpus, attrgetter("upload.batch_id")):
            files = list(group)
            places = {(file.path, repr(file.fields)) for file in files}
            if missing and not places <= searched:
                searched |= places
                others = [file for file in corpus if file not in files and file.path.exists()]
                missing = search_files(batch, files, missing, others)
    return missing


def search_files(
    batch: Import, files: list[StagedFile], missing: set[str], others: list[StagedFile]
) -> set[str]:
    """Search one import's files. Their images and PDFs may have come with the `others`."""
    if moved := [file.path for file in files if not file.path.exists()]:
        more = f" (and {count_of(len(moved) - 1, 'other file')})" if moved[1:] else ""
        batch.changes.append(
            f"The campaign's corpus is no longer at {moved[0]}{more}, or this machine "
            "cannot see it. Give the documents again."
        )
    try:
        present = [file for file in files if file.path not in moved]
        unfound = store_documents(batch, present, missing, others) if present else missing
    except InputError as error:
        batch.changes.append(f"The campaign's corpus can no longer be read: {error}")
        return find_textless(batch.campaign, missing)
    if found := len(missing) - len(unfound):
        count, names = count_of(found, "document"), name_files(file.upload for file in files)
        batch.changes.append(f"Takes the text of {count} from the campaign's corpus ({names}).")
    return unfound


def is_worth_keeping(batch: Import) -> bool:
    """Say whether an import's uploaded corpus is small enough to stay in the database."""
    chunks = UploadChunk.objects.filter(upload__in=batch.uploads.filter(role=Upload.Role.DOCUMENTS))
    size = chunks.aggregate(size=Sum(Length("content"), default=0))["size"]
    return bool(size <= LARGEST_KEPT_CORPUS_BYTES)


def is_lasting(path: Path) -> bool:
    """Say whether a path will name the same file later. That of a pipe or a descriptor will not."""
    is_descriptor = path.is_relative_to("/dev/fd") or path.is_relative_to("/proc")
    return (path.is_file() or path.is_dir()) and not (is_descriptor or path == Path("/dev/stdin"))
