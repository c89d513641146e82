"""The settings of a run: which studies, where the results go, and how long a job should be."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from planted.errors import InputError
from planted.figures.study import check_figures
from planted.machine import cores as all_cores
from planted.machine import memory
from planted.places import WORKFLOW
from planted.scheduling.shards import Machine
from planted.study.reader import read_studies
from planted.study.resolved import Study

MAX_NODE_BYTES = 2e12  # for one trial on a cluster, whose nodes cannot be asked in advance
KEYS = ("studies", "results", "theory", "shard_seconds")


@dataclass(frozen=True)
class Settings:
    studies: tuple[Path, ...]
    results: Path
    theory: bool  # whether to draw the figures that need no study
    shard_seconds: float | None


def read_settings(config: Mapping[str, Any]) -> Settings:
    """These settings over config/config.yaml. The user's paths start at the working directory."""
    given = dict(config)
    if "model" in given or "parameters" in given:
        raise InputError(
            "that --configfile is a study. Run it with: snakemake --cores N --config studies=FILE"
        )
    for key in given:
        if key not in KEYS:
            raise InputError(f"unknown setting {key!r}; the settings are {', '.join(KEYS)}")
    defaults = YAML(typ="safe").load(WORKFLOW / "config" / "config.yaml")
    defaults["studies"] = [WORKFLOW / path for path in defaults["studies"]]
    defaults["theory"] &= "studies" not in given
    chosen = {"shard_seconds": None} | defaults | given
    studies = chosen["studies"] if isinstance(chosen["studies"], list) else _listed(str(chosen["studies"]))
    if not (chosen["studies"] and all(studies)) or chosen["results"] in (None, ""):
        raise InputError("studies and results cannot be empty: --config studies=a.yaml,b.yaml results=out")
    theory = {"true": True, "false": False}.get(str(chosen["theory"]).lower())
    if theory is None:
        raise InputError(f"theory must be true or false, not {chosen['theory']!r}")
    seconds = chosen["shard_seconds"]
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise InputError(f"shard_seconds must be a positive number, not {seconds!r}")
    return Settings(tuple(map(_absolute, studies)), _absolute(chosen["results"]), theory, seconds)


def read_for_run(sources: Sequence[str | Path | Mapping[str, Any]]) -> list[Study]:
    """The studies, with their figures checked too."""
    paths = {Path(each).stem: Path(each) for each in sources if isinstance(each, str | Path)}
    return [check_figures(study, paths.get(study.name)) for study in read_studies(sources)]


def machine(cores: int | None, cluster: bool, shard_seconds: float | None = None) -> Machine:
    if cluster:
        return Machine(None, MAX_NODE_BYTES, shard_seconds or 900)
    return Machine(cores or all_cores(), memory(), shard_seconds or 120)


def _listed(text: str) -> list[str]:
    return [text] if Path(text).is_file() else [name.strip() for name in text.split(",")]


def _absolute(path: object) -> Path:
    return Path(str(path)).expanduser().absolute()
