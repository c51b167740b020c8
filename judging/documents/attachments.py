"""Copy the images and PDFs that imported documents name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from judging.documents.images import store_media
from judging.documents.storage import abridge_inline
from judging.models import Attachment, StoredPage
from qrelay.data.documents import Document, Field
from qrelay.formats.media.downloads import download_all
from qrelay.formats.media.finding import Found, decode_inline, find_media
from qrelay.formats.media.pages import MediaError
from qrelay.formats.media.references import Reference, list_references
from qrelay.wording import count_of, name_some

# What a preview has in place of a file that it found.
UNCONVERTED = Attachment(pages=(StoredPage("", 0, 0, "", ""),))


def list_files(document: Document) -> list[tuple[Field, Reference]]:
    """List the media that a record names, as opposed to those that it holds inline."""
    return [(field, each) for field, each in list_references(document) if not each.is_inline]


def skip_downloads(urls: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    return ((url, b"") for url in urls)


@dataclass
class MediaCopier:
    """Copies the media of one import, each file once, and remembers what was missing."""

    campaign_id: int
    # The import's files, among which media are looked for.
    paths: Sequence[Path]
    # Those that a command named. Only their records may name other files on the disk.
    local: Collection[Path] = ()
    # Whether URLs in those files are fetched, which a server or a worker never does.
    downloads: bool = False
    is_preview: bool = False
    # The rest of the campaign's corpus, for what `paths` lack.
    other_paths: Sequence[Path] = ()
    copied: dict[Reference, Attachment] = field(default_factory=dict)
    # By problem: each file that is missing from a document that shows it.
    missing: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def find(self, documents: Iterable[Document]) -> Iterator[Found]:
        """Read all that these records name. A later result for a file replaces an earlier one."""
        named = [pair for document in documents for pair in list_files(document)]
        shown = {reference for field, reference in named if field.role == "media"}
        found = find_media(
            dict.fromkeys(reference for _, reference in named),
            self.paths,
            local=self.local,
            downloads=shown if self.downloads else (),
            download=skip_downloads if self.is_preview else download_all,
        )
        failed = []
        for references, content in found:
            yield references, content
            if isinstance(content, MediaError):
                failed += references
        for references, content in find_media(failed, self.other_paths):
            if isinstance(content, bytes):
                yield references, content

    def copy(self, found: Iterable[Found]) -> None:
        """Convert and store the files that were found. A preview only notes that they are there."""
        for references, content in found:
            self.copied.update(dict.fromkeys(references, self.store(content)))

    def store(self, content: bytes | MediaError) -> Attachment:
        if self.is_preview and isinstance(content, bytes):
            return UNCONVERTED
        return store_media(self.campaign_id, content)

    def attach(self, document: Document) -> list[Attachment]:
        """List a document's attachments. The files that it names must have been copied."""
        if document.content is not None:
            return [self.note(self.store(document.content), document.id)]
        attachments = []
        for (name, _, role), reference in list_references(document):
            source = abridge_inline(reference.source)
            copied = self.copied.get(reference) or self.store(decode_inline(reference.source))
            attachment = replace(copied, field=name, source=source)
            if role == "media":
                attachments.append(self.note(attachment, f"{document.id}: {source}"))
            elif attachment.pages:
                attachments.append(attachment)
        return attachments

    def note(self, attachment: Attachment, name: str) -> Attachment:
        if attachment.problem:
            self.missing[attachment.problem][name] = None
        return attachment

    def describe_missing(self) -> list[str]:
        return [
            f"Missing {count_of(len(names), 'image')} or PDF{'s' * (len(names) > 1)} "
            f"({name_some(names)}): {'each' if len(names) > 1 else 'it'} {problem}."
            for problem, names in self.missing.items()
        ]
