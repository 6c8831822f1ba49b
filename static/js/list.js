// Keeps the list current. One request runs at a time, and asks for whatever has piled up.

import { ask, canAsk } from "./asking.js";
import { showCounts, showTitle } from "./counts.js";
import { byId } from "./dom.js";
import { coalesced, fetchFragment, parseFragment, patchRegions } from "./regions.js";
import { clearRows, comparePlaces, currentItems, mergeRows, release } from "./rows.js";

const PAGE = 50;
const MAX_IDS = 100;
// Not one of the server's periods: it only shows the fields for two days.
export const CHOSEN_DAYS = "days";
const FILTERS = ["site", "team", "assignee", "channel", "label", "priority", "period", "since", "until", "q"];

const more = byId("load-more");
const changed = new Set();
let cursor = byId("rows").dataset.cursor;
let shownQuery = selectionQuery();
let wantsAll = false;
let wantsMore = false;
/** The least time between a page's routine refreshes, which grows with the server's open pages. */
export let serversPaceMs = 0;

/** The part of the address that chooses the list, always spelled the same way. */
export function selectionQuery() {
  const given = new URLSearchParams(location.search);
  const query = new URLSearchParams({ view: given.get("view") || "open" });
  for (const name of FILTERS) {
    if (given.get(name)) query.set(name, given.get(name));
  }
  if (query.get("period") === CHOSEN_DAYS) query.delete("period");
  return query.toString();
}

export function refreshList() {
  wantsAll = true;
  sync();
}

export function refreshRows(conversationId) {
  changed.add(String(conversationId));
  sync();
}

export function followAddress() {
  if (selectionQuery() === shownQuery) return;
  byId("list").ariaBusy = "true";
  sync();
}

/** Apart from the rows, so that a new message never waits for the counting. */
export const refreshCounts = coalesced(async () => {
  if (!canAsk()) return;
  const list = listToAsk();
  const answer = await ask({ for: "counts", ...list });
  if (!answer) return refreshList();
  serversPaceMs = answer.refresh_ms;
  const regions = await parseFragment(answer.html);
  if (list.query !== shownQuery) return;
  patchRegions(regions);
  showCounts(answer);
  if (answer.is_empty !== Boolean(byId("no-conversations"))) refreshList();
});

const listToAsk = () => ({
  query: shownQuery,
  is_saved: Boolean(document.querySelector(".saved-view[aria-current]")),
});

const sync = coalesced(async () => {
  if (selectionQuery() !== shownQuery) await loadAnotherList();
  byId("list").ariaBusy = null;
  try {
    if (changed.size) await loadChanged();
    if (wantsAll) await loadAll();
    if (wantsMore) await loadMore();
  } catch (error) {
    wantsAll = true;
    throw error;
  }
});

/** Resolves to null if the operator has gone to another list meanwhile. */
async function load(parameters) {
  const query = selectionQuery();
  // With no socket, this is how routing knows that the inbox is open.
  if (document.body.dataset.live === "false") parameters.offline = "";
  const url = `${byId("list").dataset.updates}?${query}&${new URLSearchParams(parameters)}`;
  const fragment = await fetchFragment(url);
  if (query !== selectionQuery()) return null;
  patchRegions(fragment);
  showTitle();
  const rows = fragment.getElementById("rows");
  return { query, items: [...rows.children], next: rows.dataset.cursor };
}

async function loadAnotherList() {
  const page = await load({});
  if (!page) return;
  shownQuery = page.query;
  clearRows();
  showPage(page, () => false);
  release();
  refreshCounts(); // the socket prepares its queries for this list now, and not at the next message
}

async function loadChanged() {
  const ids = [...changed].slice(-MAX_IDS);
  wantsAll ||= changed.size > MAX_IDS;
  changed.clear();
  const page = (await askForRows(ids)) ?? (await load({ ids }));
  if (page?.query !== shownQuery) return;
  const isLoaded = ({ dataset }) => !cursor || comparePlaces(dataset.place, cursor) <= 0;
  mergeRows(page.items.filter(isLoaded), ({ dataset }) => ids.includes(dataset.id));
}

async function askForRows(ids) {
  const list = listToAsk();
  const answer = await ask({ for: "rows", ...list, ids: ids.map(Number) });
  if (!answer) return null;
  const rows = await parseFragment(answer.html);
  // A row is drawn once for all the lists that hold it, so its link names none of them.
  for (const link of rows.querySelectorAll(".row")) {
    link.setAttribute("href", link.getAttribute("href") + answer.query);
  }
  refreshCounts();
  return { query: list.query, items: [...rows.children] };
}

async function loadAll() {
  wantsAll = false;
  const page = await load({ rows: Math.max(PAGE, currentItems().length) });
  if (page?.query !== shownQuery) return;
  // The server sends only so many. Rows beyond them stay, and so does the place in the list.
  const isPartial = page.next && currentItems().length > page.items.length + PAGE;
  if (!isPartial) return showPage(page, () => true);
  mergeRows(page.items, ({ dataset }) => comparePlaces(dataset.place, page.next) <= 0);
}

async function loadMore() {
  const page = cursor && (await load({ cursor }));
  wantsMore = false;
  if (page?.query === shownQuery) showPage(page, () => false);
}

function showPage({ items, next }, wasAskedFor) {
  cursor = next;
  more.hidden = !cursor;
  mergeRows(items, wasAskedFor);
  // Observing afresh reports the link again if it is still in sight.
  nearTheEnd.disconnect();
  nearTheEnd.observe(more);
}

function askForMore() {
  wantsMore = true;
  sync();
}

const nearTheEnd = new IntersectionObserver(
  (entries) => entries.at(-1).isIntersecting && askForMore(),
  { root: byId("list-scroll"), rootMargin: "600px" },
);
nearTheEnd.observe(more);
more.addEventListener("click", (event) => {
  event.preventDefault();
  askForMore();
});

// On a phone the views are a strip that scrolls sideways.
document.querySelector("#queues [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
