"use strict";
const card = document.getElementById("cell");
const mark = Object.assign(document.createElement("div"), { className: "mark" });

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function parseCsv(text) {
  const lines = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/g)) {
    lines.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ",") lines.push([]);
  }
  const [names, ...rows] = lines.slice(0, -1);
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]])));
}

function describe(data, number) {
  const row = data.rows[number];
  const listed = (names) => names.filter((name) => row[name]).map((name) => `${name}\u00a0=\u00a0${row[name]}`);
  const facts = {
    estimator: [row.estimator, ...listed(data.options[row.estimator])].join(", "),
    parameters: listed(data.parameters).join(", "),
    signal: row.signal,
    successes: `${row.successes} of ${row.trials}`,
    undecided: row.undecided,
    "95% interval": `${row.ci_low} to ${row.ci_high}`,
    predicted: row.predicted,
    "mean errors": row.mean_errors,
  };
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const shown = Object.entries(facts).filter(([, value]) => value);
  card.querySelector("dl").replaceChildren(...shown.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
  card.querySelector("p").textContent = data.replays[number] ? "To replay its first failure, run beside the results folder:" : "No trial failed.";
  card.querySelector("code").textContent = data.replays[number];
}

// Cells reach half way to their neighbours, so the one under the pointer is the one with the nearest centre.
function point(event, tile, cells, data) {
  const [left, top, width, height] = JSON.parse(tile.dataset.box);
  const frame = tile.getBoundingClientRect();
  const x = left + ((event.clientX - frame.left) / frame.width) * width;
  const y = top + ((event.clientY - frame.top) / frame.height) * height;
  const distance = ([, cellX, cellY]) => Math.hypot(cellX - x, cellY - y);
  const [number, cellX, cellY] = cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  Object.assign(mark.style, { left: `${(100 * (cellX - left)) / width}%`, top: `${(100 * (cellY - top)) / height}%` });
  tile.append(mark);
  describe(data, number);
  card.classList.toggle("left", event.clientX > innerWidth / 2);
  card.hidden = false;
}

function dismiss() {
  card.hidden = true;
  card.classList.remove("kept");
  mark.remove();
}

async function enliven(section) {
  const data = await unpack(section.querySelector("script").textContent);
  data.rows = parseCsv(data.files["summary.csv"] ?? "\n");
  for (const button of section.querySelectorAll("[data-file]")) {
    button.onclick = () => {
      const href = URL.createObjectURL(new Blob([data.files[button.dataset.file]]));
      Object.assign(document.createElement("a"), { href, download: `${section.dataset.name}-${button.dataset.file}` }).click();
    };
  }
  const kept = () => card.classList.contains("kept");
  section.querySelectorAll(".tiles").forEach((figure, i) => {
    figure.querySelectorAll(".tile").forEach((tile, j) => {
      const cells = data.cells[i][j];
      if (!cells.length) return;
      tile.classList.add("live");
      tile.onpointermove = (event) => void (event.pointerType !== "mouse" || kept() || point(event, tile, cells, data));
      tile.onpointerleave = () => void (kept() || dismiss());
      tile.onclick = (event) => {
        point(event, tile, cells, data);
        card.classList.add("kept");
      };
    });
  });
}

document.getElementById("close").onclick = dismiss;
addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
Promise.all([...document.querySelectorAll("section")].map(enliven)).then(() => document.body.classList.add("ready"));
