"""Write docs/gallery.md and its pictures from a results folder: python docs/gallery/refresh.py results

The folder must hold the default run and the studies `scaling` and `sdp`.
"""

import html
import json
import sys
from pathlib import Path

from PIL import Image
from ruamel.yaml import YAML

from planted.figures.report import read_index

GALLERY = Path(__file__).parent
WIDTH = 220  # pixels to the inch
EXTRA = ("scaling", "sdp", "theory")

INTRODUCTION = """\
# Gallery

Every figure that the shipped studies draw. `make gallery` runs them and writes this page, whose sentences are
computed from the results. [Reading a diagram at finite n](finite-n.md) explains the predictions.

A trial succeeds if an estimator labels every vertex correctly. The *signal* measures a model so that, as n
grows, this is possible above 1 and impossible below. Each kind of figure is explained once.
"""


def refresh(results: Path, gallery: Path = GALLERY) -> None:
    defaults = YAML(typ="safe").load(GALLERY.parents[1] / "config" / "config.yaml")["studies"]
    names = [*(Path(path).stem for path in defaults), *EXTRA]
    if missing := [name for name in names if not (results / name / "figures" / "figures.json").exists()]:
        sys.exit(f"Error: {results} has no figures of {', '.join(missing)}")
    for picture in gallery.glob("*.png"):
        picture.unlink()
    said = set()
    sections = [part for name in names for part in section(results / name, gallery, said)]
    page = "\n\n".join([INTRODUCTION + computed_on(results / names[0]), *sections])
    gallery.with_suffix(".md").write_text(page + "\n", encoding="utf-8")


def section(folder, gallery, said):
    index = read_index(folder)
    source = "" if folder.name == "theory" else f" ([study](../config/studies/{folder.name}.yaml))"
    yield f"## {folder.name}\n\n**{index['title']}**{source}. {escaped(index['caption'])}".strip()
    for number, figure in enumerate(index["figures"]):
        name = f"{folder.name}-{figure['name']}.png" if number or not source else f"{folder.name}.png"
        shrink(folder / "figures" / f"{figure['name']}.png", figure["size"], gallery / name)
        yield f"![{figure['title']}]({gallery.name}/{name})"
        sentences = [each.removesuffix(".") + "." for each in figure["caption"].split(". ")]
        if new := [each for each in sentences if each not in said]:
            yield escaped(" ".join(new))
        said.update(sentences)
        findings = "\n".join(f"- {escaped(finding)}" for finding in figure["findings"])
        yield f"<details><summary>What the data say</summary>\n\n{findings}\n\n</details>"


def shrink(source, inches, target):
    with Image.open(source) as picture:
        small = picture.resize([round(side * WIDTH) for side in inches], Image.Resampling.BOX)
    small.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(target, optimize=True)


def computed_on(folder):
    platforms = json.loads((folder / "provenance.json").read_bytes())["computed_on"]
    return f"The times were measured on {', '.join(sorted({each['cpu'] for each in platforms}))}."


def escaped(text):
    return html.escape(text, quote=False).replace("*", r"\*").replace("[", r"\[").replace("\xa0", " ")


if __name__ == "__main__":
    refresh(Path(sys.argv[1]))
