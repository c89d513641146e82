"""The report: one page, which works offline, with every study of a results folder."""

import base64
import gzip
import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

MOST_BYTES = 9_000_000  # of what is embedded, which leaves room for the words: a page that can be mailed
_FORMATS = {"pdf": "PDF", "csv": "CSV", "tex": "LaTeX"}
_TABLES = ("summary.csv", "boundary.csv", "provenance.json")
_PICTURE, _CARDS, _PDF, _DATA, _TABLE = range(5)  # the order in which things are given room


@dataclass
class Asset:
    """Something that the page embeds if there is room, and otherwise links to in the results folder."""

    rank: int
    content: str  # in base 64
    link: str = ""
    name: str = ""


def write_report(results_dir: Path, out_path: Path, order: Sequence[str] = ()) -> list[str]:
    """Write the report of a results folder.

    The studies named in `order` come first, and the rest by name. Returns a message for each study that is
    left out because its folder is damaged.
    """
    found = sorted(index.parents[1] for index in results_dir.glob("[!.]*/figures/figures.json"))
    found.sort(key=lambda folder: order.index(folder.name) if folder.name in order else len(order))
    sections, causes = [], {}
    for folder in found:
        try:
            sections.append(_section(folder))
        except FileNotFoundError as error:
            causes[folder.name] = f"{Path(error.filename).name} is missing"
        except OSError, ValueError, LookupError, TypeError:
            causes[folder.name] = "its files are damaged or out of date"
    problems = [f"The report leaves out {name}: {why}. Run that study again." for name, why in causes.items()]
    room = MOST_BYTES
    for asset in sorted((a for each in sections for a in each["assets"]), key=lambda asset: asset.rank):
        asset.content = asset.content if len(asset.content) <= room else ""
        room -= len(asset.content)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("planted.figures", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    readings = (line for each in sections for figure in each["figures"] for line in figure["reading"])
    page = pages.get_template("report.html").render(
        sections=sections, readings=dict.fromkeys(readings), problems=problems
    )
    out_path.write_text(page, encoding="utf-8")
    return problems


def read_index(folder: Path) -> dict[str, Any]:
    """What was noted of a study's figures when they were drawn."""
    return dict(json.loads((folder / "figures" / "figures.json").read_bytes()))


def _section(folder: Path) -> dict[str, Any]:
    index, assets = read_index(folder), []

    def file(rank: int, path: Path) -> Asset:
        link = quote(path.relative_to(folder.parent).as_posix())
        assets.append(Asset(rank, _packed(path.read_bytes()), link, f"{folder.name}-{path.name}"))
        return assets[-1]

    for figure in index["figures"]:
        stem = folder / "figures" / figure["name"]
        formats = {
            suffix: name for suffix, name in _FORMATS.items() if suffix != "tex" or figure["table"]["data"]
        }
        cards = json.dumps({key: figure[key] for key in ("panels", "cards")}, separators=(",", ":"))
        figure |= {
            "picture": Asset(_PICTURE, figure["picture"], quote(f"{folder.name}/figures/{stem.name}.png")),
            "cards": Asset(_CARDS, _packed(cards.encode())),
            "files": {
                name: file(_PDF if suffix == "pdf" else _DATA, Path(f"{stem}.{suffix}"))
                for suffix, name in formats.items()
            },
        }
        assets += [figure["picture"], figure["cards"]]
    thumbnail = Asset(_PICTURE, index["figures"][0]["thumbnail"], index["figures"][0]["picture"].link)
    assets.append(thumbnail)
    files = {name: file(_TABLE, folder / name) for name in _TABLES if (folder / name).exists()}
    if index["text"]:
        files[f"{folder.name}.yaml"] = Asset(
            _DATA, _packed(index["text"].encode()), name=f"{folder.name}.yaml"
        )
    provenance = json.loads((folder / "provenance.json").read_bytes()) if "provenance.json" in files else {}
    results = folder.absolute().parent.name
    results = "./" * results.startswith("-") + results
    return index | {
        "name": folder.name,
        "assets": assets,
        "thumbnail": thumbnail,
        "files": files,
        "provenance": dict(_provenance(provenance)),
        "replay": shlex.join(["planted", "replay", f"{results}/{folder.name}"]),
        "command": shlex.join(["planted", "run", "./" * folder.name.startswith("-") + f"{folder.name}.yaml"]),
    }


def _provenance(values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if name not in ("study", "rows"):
            yield name.replace("_", " "), _plain(value)


def _plain(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_plain(each)}" for key, each in value.items())
    if isinstance(value, list):
        return "; ".join(map(_plain, value)) or "none"
    return "unknown" if value is None else str(value)


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
