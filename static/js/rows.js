// The rows on the page, kept in the order of their `data-place`, but never moved under a pointer.

import { byId, tell } from "./dom.js";
import { keepingFocus } from "./regions.js";

const AFTER_TOUCH_MS = 1500;

const rows = byId("rows");
const scroller = byId("list-scroll");
const arrivals = byId("show-arrivals");
const lastSent = new WeakMap();
let isHeld = false;
let releaseTimer;

export function comparePlaces(first, second) {
  const [a, b] = [first, second].map((place) => place.split(",").map(Number));
  return a.map((number, index) => number - (b[index] ?? -Infinity)).find(Boolean) ?? a.length - b.length;
}

const inOrder = (items) => items.sort((a, b) => comparePlaces(a.dataset.place, b.dataset.place));

export const currentItems = () => inOrder([...rows.querySelectorAll(".item:not(.left)")]);

/** `wasAskedFor(item)` says whether an item that did not come back has left the list. */
export function mergeRows(incoming, wasAskedFor) {
  const ids = new Set(incoming.map(({ id }) => id));
  for (const item of rows.children) {
    if (!ids.has(item.id) && wasAskedFor(item)) item.classList.add("left");
  }
  keepingFocus(() => incoming.forEach(merge));
  if (!isHeld) arrange();
  tell("rows:changed");
}

export function clearRows() {
  rows.replaceChildren();
  scroller.scrollTop = 0;
  arrivals.hidden = true;
}

function merge(fresh) {
  const item = byId(fresh.id);
  const html = fresh.innerHTML;
  if (!item) {
    const last = rows.lastElementChild;
    if (last && comparePlaces(fresh.dataset.place, last.dataset.place) < 0) fresh.dataset.moved = "";
    if (isHeld && "moved" in fresh.dataset) arrivals.hidden = false;
    lastSent.set(fresh, html);
    return rows.append(fresh);
  }
  item.classList.remove("left");
  if (item.dataset.place !== fresh.dataset.place) item.dataset.moved = "";
  Object.assign(item.dataset, { place: fresh.dataset.place, asked: fresh.dataset.asked ?? "" });
  if (lastSent.get(item) === html) return;
  lastSent.set(item, html);
  // The checkbox stays, and with it the selection.
  item.lastElementChild.replaceWith(fresh.lastElementChild);
}

function arrange() {
  arrivals.hidden = true;
  const top = (element) => element.getBoundingClientRect().top;
  const steady = [...rows.querySelectorAll(".item:not(.left, [data-moved])")];
  const anchor = scroller.scrollTop > 0 && steady.find((item) => top(item) >= top(scroller));
  const before = anchor && top(anchor);
  keepingFocus(() => {
    rows.querySelectorAll(".left").forEach((item) => item.remove());
    inOrder([...rows.children]).forEach((item, index) => {
      delete item.dataset.moved;
      if (rows.children[index] !== item) rows.insertBefore(item, rows.children[index]);
    });
  });
  if (anchor) scroller.scrollTop += top(anchor) - before;
}

function hold() {
  clearTimeout(releaseTimer);
  isHeld = true;
}

export function release() {
  isHeld = false;
  arrange();
  tell("rows:changed");
}

const body = scroller.parentElement;
body.addEventListener("pointermove", hold);
body.addEventListener("pointerdown", hold);
body.addEventListener("pointerleave", ({ pointerType }) => {
  releaseTimer = setTimeout(release, pointerType === "touch" ? AFTER_TOUCH_MS : 0);
});
document.addEventListener("visibilitychange", release);
arrivals.addEventListener("click", () => {
  release();
  scroller.scrollTop = 0;
});
