"""A study's tables, from its stored trials."""

from pathlib import Path

from planted.errors import InputError
from planted.results import publish
from planted.results.provenance import package_digest
from planted.results.writing import write_tables
from planted.scheduling.manifest import Manifest
from planted.scheduling.schedule import StudyOrder
from planted.store.index import StoredTrials, read_into
from planted.store.segments import STORE
from planted.store.versioned import CHANGED


def run(manifest: Manifest, job: str, order: StudyOrder, threads: int) -> list[str]:
    shelves = {*order.shelves, *map(manifest.shelf, manifest.jobs[job].after)}
    read_into([held := StoredTrials(order.versioned)], manifest.results / STORE, shelves)

    def write(new: Path) -> None:
        write_tables(held, new)
        check_wanted(manifest)

    return publish.publish(manifest.results / order.versioned.study.name, publish.TABLES, order.source, write)


def check_wanted(manifest: Manifest) -> None:
    """The last look before a job publishes. It may have outlived its run, or the code that it was to run."""
    if not manifest.folder.exists():
        raise InputError("a later run has taken the place of this one")
    if package_digest() != manifest.code:
        raise InputError(CHANGED)
