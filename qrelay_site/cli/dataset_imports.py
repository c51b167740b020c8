"""Turn the `irds:NAME` sources of `create` and `add` into files, which are imported as any are."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from judging.imports.corpus import list_pooled
from judging.imports.left_out import find_textless, list_left_out
from judging.imports.uploads import Fields
from judging.models import Campaign, Import, Upload
from qrelay.data.ids import decode_ids
from qrelay.errors import InputError
from qrelay.formats import read_qrels, read_runs
from qrelay.sources.datasets import PREFIX, Part, load_dataset, read_dataset
from qrelay.wording import count_of, name_some
from qrelay_site.cli.sources import Source, save_temporarily

Role = Upload.Role
Paths = dict[str, list[Path]]
_PARTS: dict[str, Part] = {Role.TOPICS: "queries", Role.RUNS: "scoreddocs"}


@contextmanager
def datasets_as_files(
    campaign: Campaign, sources: Mapping[str, Sequence[Source]], fields: Fields
) -> Iterator[tuple[Paths, Fields]]:
    """Provide each role's files and mapping. Late runs find their text in an earlier dataset."""
    datasets: dict[Path, str] = {}
    files: Paths = {role: [] for role in sources}
    for role, given in sources.items():
        for source in given:
            if isinstance(source, Path):
                files[role].append(source)
            elif role != Role.DOCUMENTS:
                files[role].append(path := save_temporarily(source, _PARTS.get(role, "qrels")))
                datasets[path] = source
    corpora = [source for source in sources[Role.DOCUMENTS] if isinstance(source, str)]
    if not sources[Role.DOCUMENTS] and (files[Role.RUNS] or files[Role.GOLD]):
        corpora, remembered_fields = _recall_corpora(campaign)
        fields = {**fields, Role.DOCUMENTS: fields.get(Role.DOCUMENTS) or remembered_fields}
    wanted = _list_wanted(campaign, files, fields) if corpora else set()
    for source in corpora:
        if found := _save_documents(source, wanted):
            files[Role.DOCUMENTS].append(found)
            datasets[found] = source
    try:
        yield files, fields
    finally:
        # The history names the dataset, and no later import looks for the temporary file.
        for path, source in datasets.items():
            Upload.stored.filter(local_path=str(path.absolute())).update(name=source, local_path="")


def _save_documents(source: str, wanted: set[str]) -> Path | None:
    """Save the wanted documents that a dataset has. If there are none, say so."""
    load_dataset(source, "docs")
    if not wanted:
        click.echo(f"Every pooled document has text, so {source} is not read.", err=True)
        return None
    path = save_temporarily(source, "docs", read_dataset(source, "docs", wanted))
    if path.stat().st_size:
        return path
    listed = (
        f"{count_of(len(wanted), 'pooled document')} without text ({name_some(sorted(wanted))})"
    )
    click.echo(f"{source} has none of the {listed}. Do the runs use its ids?", err=True)
    return None


def _recall_corpora(campaign: Campaign) -> tuple[list[str], Mapping[str, str] | None]:
    """List the datasets that earlier commands took documents from, with the latest mapping."""
    # Not those of the browser or the API, where anyone can give a file such a name.
    uploads = Upload.objects.filter(batch__campaign=campaign, batch__via=Import.Via.COMMAND)
    corpora = uploads.filter(role=Role.DOCUMENTS, is_counted=True, name__startswith=PREFIX)
    mappings = dict(corpora.filter(local_path="").values_list("name", "fields"))
    return list(filter(_is_available, mappings)), next(reversed(mappings.values()), None)


def _is_available(source: str) -> bool:
    try:
        load_dataset(source, "docs")
    except InputError as error:
        click.echo(f"The campaign's corpus cannot be read here: {error}", err=True)
        return False
    return True


def _list_wanted(campaign: Campaign, files: Paths, fields: Fields) -> set[str]:
    """List the documents without text that the campaign pools, or may pool after this import."""
    wanted = list_pooled(campaign).union(*(keys for _, keys in list_left_out(campaign)))
    if files[Role.RUNS]:
        for run in read_runs(files[Role.RUNS], fields.get(Role.RUNS)):
            wanted.update(decode_ids(run.truncate(campaign.pool_depth).documents))
    for path in files[Role.GOLD]:
        if path.is_fifo():
            raise InputError(f"{path.name}: is a pipe, and gold is read twice here. Save it first.")
        gold = read_qrels(path, fields.get(Role.GOLD), campaign.grade_labels)
        wanted.update(*gold.grades.values())
    return find_textless(campaign, wanted)
