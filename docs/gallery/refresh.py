"""Write docs/gallery.md and its pictures from a results folder: python docs/gallery/refresh.py results

The folder must hold the default run. The other shipped studies that it holds are shown too.
"""

import html
import sys
from pathlib import Path

from PIL import Image
from ruamel.yaml import YAML

from planted.figures.report import read_index

GALLERY = Path(__file__).parent
CONFIG = GALLERY.parents[1] / "config"
PIXELS = 200  # to the inch

INTRODUCTION = """\
# Gallery

The figures of the shipped studies. `make gallery` runs them and writes this page. The sentence under each
picture is read from its data, and ranges in brackets are 95% intervals.
[Figures](figures.md#reading-a-figure) explains the terms and the marks."""


def refresh(results: Path, gallery: Path = GALLERY) -> None:
    defaults = [Path(path).stem for path in YAML(typ="safe").load(CONFIG / "config.yaml")["studies"]]
    drawn = {index.parents[1].name for index in results.glob("*/figures/figures.json")}
    if missing := [name for name in defaults if name not in drawn]:
        sys.exit(f"Error: {results} has no figures of {', '.join(missing)}")
    # Where two studies share a name, the one nearer to config/ is meant.
    files = {
        path.stem: path for path in sorted(CONFIG.glob("studies/**/*.yaml"), key=lambda x: -len(x.parts))
    }
    names = [
        name for name in dict.fromkeys([*defaults, *sorted(files), "theory"]) if name in drawn - {"quick"}
    ]
    for picture in gallery.glob("*.png"):
        picture.unlink()
    sections = [part for name in names for part in section(results / name, files.get(name), gallery)]
    gallery.with_suffix(".md").write_text("\n\n".join([INTRODUCTION, *sections]) + "\n", encoding="utf-8")


def section(folder, source, gallery):
    index = read_index(folder)
    link = f" ([study](../{source.relative_to(CONFIG.parent).as_posix()}))" if source else ""
    yield f"## {folder.name}\n\n**{escaped(index['title'])}**{link}."
    for number, figure in enumerate(index["figures"]):
        name = f"{folder.name}-{figure['name']}.png" if number or not source else f"{folder.name}.png"
        shrink(folder / "figures" / f"{figure['name']}.png", figure["size"], gallery / name)
        yield f"![{escaped(figure['title'])}]({gallery.name}/{name})"
        opening = (figure["caption"] or index["caption"] * (number == 0)).partition(". ")[0].removesuffix(".")
        yield escaped(f"{opening}{'. ' * bool(opening)}{figure['result']}".strip())


def shrink(source, inches, target):
    with Image.open(source) as picture:
        small = picture.resize([round(side * PIXELS) for side in inches], Image.Resampling.BOX)
    small.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(target, optimize=True)


def escaped(text):
    return html.escape(text, quote=False).replace("*", r"\*").replace("[", r"\[").replace("\xa0", " ")


if __name__ == "__main__":
    refresh(Path(sys.argv[1]))
