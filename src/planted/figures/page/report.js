"use strict";
const card = document.getElementById("card");
const part = (selector) => card.querySelector(selector);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const ring = element("div");
const phone = matchMedia("(max-width: 50rem)");
const REACH = 24; // pixels: how near a marker the pointer must be, and how wide a cell is made for a finger
const SAME = 5; // pixels: markers this close hide each other
let chosen = null; // the panel and the mark that the card shows

const percent = (share) => `${100 * share}%`;
const kept = () => card.classList.contains("kept");
const least = (items, cost) => items.reduce((best, item) => (!best || cost(item) < cost(best) ? item : best), null);

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// A mark's card, by the names of its lines. "replay" and "note" are shown under the others.
function facts(panel, mark) {
  const values = panel.cards.data[mark.row];
  return Object.fromEntries(panel.cards.columns.map((name, i) => [name, values[i]]).filter(([, value]) => value));
}

// The two edges on either side of a place.
function between(edges, place) {
  const i = Math.max(0, edges.findIndex((edge, j) => (edge - place) * (edges[j + 1] - place) <= 0));
  return [Math.min(edges[i], edges[i + 1]), Math.max(edges[i], edges[i + 1])];
}

function pixels(panel, mark, x, y) {
  return Math.hypot((mark.x - x) * panel.element.clientWidth, (mark.y - y) * panel.element.clientHeight);
}

function under(panel, event) {
  const frame = panel.element.getBoundingClientRect();
  const x = (event.clientX - frame.left) / frame.width;
  const y = (event.clientY - frame.top) / frame.height;
  const nearest = least(panel.marks.filter((mark) => !mark.box), (mark) => pixels(panel, mark, x, y));
  if (nearest && pixels(panel, nearest, x, y) <= (panel.edges ? 2 * SAME : REACH)) return nearest;
  return panel.marks.find(({ box }) => box && box[0] <= x && x <= box[1] && box[2] <= y && y <= box[3]);
}

function show(panel, mark) {
  if (chosen?.panel !== panel) chosen?.panel.element.parentNode.style.removeProperty("--zoom");
  chosen = { panel, mark };
  const { replay, note, ...lines } = facts(panel, mark);
  part("#where").textContent = panel.figure.id;
  const line = ([name, value]) => [element("dt", { textContent: name }), element("dd", { textContent: value })];
  part("dl").replaceChildren(...Object.entries(lines).flatMap(line));
  part("#note").textContent = note ?? "";
  part("code").textContent = replay ? `${panel.figure.closest("section").dataset.replay} ${replay}` : "";
  part("#copy").textContent = replay ? "Copy the command" : "Copy";

  const hidden = panel.marks.filter((other) => other !== mark && !other.box && pixels(panel, other, mark.x, mark.y) < SAME);
  const button = (other) => {
    const [what, where, value] = Object.values(facts(panel, other));
    const differing = where === Object.values(lines)[1] ? what : `${what}, ${where}`;
    return element("button", { textContent: `Also here: ${differing}: ${value}`, onclick: () => show(panel, other) });
  };
  part("#others").replaceChildren(...hidden.map(button));

  const [left, right, top, bottom] = mark.box ?? [mark.x, null, mark.y, null];
  ring.className = mark.box ? "mark" : "mark round";
  Object.assign(ring.style, { left: percent(left), top: percent(top) });
  Object.assign(ring.style, { width: mark.box ? percent(right - left) : "", height: mark.box ? percent(bottom - top) : "" });
  panel.element.append(ring);
  card.classList.toggle("left", ring.getBoundingClientRect().left > innerWidth / 2);
  card.hidden = false;
}

// On a phone the picture grows until a finger can hit a cell, and the mark moves clear of the card.
function keep(panel, mark) {
  card.classList.add("kept");
  show(panel, mark);
  const picture = panel.element.parentNode;
  if (phone.matches && panel.edges) {
    const cells = Math.max(...panel.edges.map((edges) => edges.length));
    picture.style.setProperty("--zoom", `${Math.min(2400, (1.1 * REACH * cells) / panel.box[2])}px`);
  }
  const at = ring.getBoundingClientRect();
  const [top, bottom] = phone.matches ? [60, card.getBoundingClientRect().top - 10] : [0, innerHeight];
  if (at.left < 20 || at.right > innerWidth - 20) picture.parentNode.scrollLeft += at.left - innerWidth / 2;
  if (at.top < top || at.bottom > bottom) scrollBy(0, (at.top + at.bottom - top - bottom) / 2);
}

function dismiss() {
  chosen?.panel.element.parentNode.style.removeProperty("--zoom");
  chosen = null;
  card.hidden = true;
  card.classList.remove("kept");
  ring.remove();
}

// Left and right go along a line of marks, and up and down to the next line, so every mark is reached.
function step(key) {
  const { panel, mark } = chosen;
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const line = mark.line + (along ? 0 : key === "ArrowUp" ? 1 : -1);
  const marks = panel.marks.filter((each) => each.line === line);
  keep(panel, (along ? marks[marks.indexOf(mark) + along] : least(marks, (each) => Math.abs(each.x - mark.x))) ?? mark);
}

function addPanel(figure, cards, panel) {
  const [left, top, width, height] = panel.box.map(percent);
  const box = element("div", { className: "panel", tabIndex: 0, role: "application" });
  box.ariaLabel = `${panel.title || figure.id}: arrow keys move between the marks`;
  Object.assign(box.style, { left, top, width, height });
  figure.querySelector(".picture").append(box);
  const cells = panel.edges ? (panel.edges[0].length - 1) * (panel.edges[1].length - 1) : 0;
  const marks = panel.marks.map(([x, y, row, line], i) => {
    return { x, y, row, line, box: i < cells ? [...between(panel.edges[0], x), ...between(panel.edges[1], y)] : null };
  });
  Object.assign(panel, { element: box, figure, cards, marks });

  const point = (event, action) => {
    const mark = under(panel, event);
    mark ? action(panel, mark) : dismiss();
  };
  box.onpointermove = (event) => void (event.pointerType !== "mouse" || kept() || point(event, show));
  box.onpointerleave = () => void (kept() || dismiss());
  box.onclick = (event) => point(event, keep);
  box.onfocus = () => void (box.matches(":focus-visible") && chosen?.panel !== panel && keep(panel, marks[0]));
  box.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow") && event.key !== "Enter") return;
    event.preventDefault();
    if (chosen?.panel !== panel) keep(panel, marks[0]);
    else if (event.key !== "Enter") step(event.key);
    else part("#copy").focus();
  };
  inView.observe(box);
}

async function enliven(figure) {
  const { panels, cards } = await unpack(figure.dataset.cards).json();
  for (const panel of panels) addPanel(figure, cards, panel);
}

// A card closes when its panel leaves the screen, so that it never lies over another figure.
const inView = new IntersectionObserver((entries) => {
  if (entries.some((entry) => !entry.isIntersecting && entry.target === chosen?.panel.element)) dismiss();
});

function close() {
  const focused = card.contains(document.activeElement) && chosen.panel.element;
  if (focused) focused.focus({ preventScroll: true });
  dismiss();
}

part("#close").onclick = close;
addEventListener("keydown", (event) => void (event.key === "Escape" && close()));
for (const button of card.querySelectorAll("[data-key]")) button.onclick = () => step(button.dataset.key);
part("#copy").onclick = async () => {
  const lines = Object.entries(facts(chosen.panel, chosen.mark)).map((line) => line.join(": "));
  await navigator.clipboard.writeText(part("code").textContent || [chosen.panel.figure.id, ...lines].join("\n"));
  part("#copy").textContent = "Copied";
};

for (const button of document.querySelectorAll("[data-content]")) {
  button.onclick = async () => {
    const href = URL.createObjectURL(await unpack(button.dataset.content).blob());
    element("a", { href, download: button.dataset.name }).click();
  };
}

// A link to a figure opens it.
function follow() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  target?.closest("details")?.setAttribute("open", "");
  (target?.closest("details") ?? target)?.scrollIntoView();
}
addEventListener("hashchange", follow);
follow();

// The navigation marks the part of the page that is being read.
const links = [...document.querySelectorAll("nav a")];
const reading = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      for (const link of links) link.ariaCurrent = decodeURIComponent(link.hash.slice(1)) === target.id ? "true" : null;
    }
  },
  { rootMargin: "-20% 0px -79%" },
);
for (const each of document.querySelectorAll("main > *")) reading.observe(each);

const figures = [...document.querySelectorAll("figure")].filter((figure) => figure.dataset.cards);
Promise.all(figures.map(enliven)).then(() => document.body.classList.add("ready"));
