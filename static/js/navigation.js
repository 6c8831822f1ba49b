// The address says what is shown: its path the conversation, its query the list.

import { byId, on, tell } from "./dom.js";
import { followAddress, selectionQuery } from "./list.js";
import { showKnownProblem } from "./problems.js";
import { fetchFragment } from "./regions.js";
import { comparePlaces, currentItems, release } from "./rows.js";
import { openConversationId, refreshThread } from "./thread.js";
import { wasJustTransferred } from "./transfer.js";

const pane = byId("pane");
const { home } = byId("list").dataset;
// Where the open conversation stood. A reply moves it, and "next" should still mean the next.
let place = null;
let latestLoad = 0;

const wantedId = () => Number(location.pathname.slice(home.length).split("/")[0]) || null;
const addressOf = (id) => `${home}${id ? `${id}/` : ""}?${selectionQuery()}`;

export const isLoading = () => pane.inert;

export function go(url, { replace = false } = {}) {
  const isSame = new URL(url, location.href).href === location.href;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", url);
  return show();
}

/** Opens the row after or before the open one, and says whether there was one. */
export function step(direction) {
  release();
  const others = currentItems().filter(({ dataset }) => Number(dataset.id) !== wantedId());
  const isBeyond = ({ dataset }) => comparePlaces(dataset.place, place) * direction > 0;
  const item = place ? others[direction > 0 ? "find" : "findLast"](isBeyond) : others[0];
  item?.scrollIntoView({ block: "nearest" });
  return item && go(addressOf(item.dataset.id));
}

export const closeConversation = () => go(addressOf(null));

export async function openNext({ toWrite }) {
  await (step(1) ?? step(-1) ?? go(addressOf(null)));
  if (toWrite) byId("reply-text")?.focus();
}

async function show() {
  followAddress();
  tell("address:changed");
  const id = wantedId();
  place = byId(`item-${id}`)?.dataset.place ?? null;
  markOpenRow();
  const thisLoad = ++latestLoad;
  // Until the next one has come, nothing can be typed or sent to the wrong customer.
  pane.inert = id !== openConversationId();
  if (!pane.inert) return;
  const content = await paneFor(id);
  if (thisLoad !== latestLoad) return;
  pane.inert = false;
  if (content) return showInPane(content);
  showKnownProblem(content === null ? "gone" : "failed");
  history.replaceState(null, "", addressOf(openConversationId()));
  markOpenRow();
}

async function paneFor(id) {
  if (!id) return byId("nothing-open").content.cloneNode(true);
  const options = { headers: { "HX-Target": "pane" } };
  return fetchFragment(addressOf(id), options).catch(() => undefined);
}

function showInPane(content) {
  pane.replaceChildren(content);
  htmx.process(pane);
  tell("pane:changed");
  // An event that came while the thread was loading was not recognised as its own.
  refreshThread();
}

function markOpenRow() {
  document.querySelector(".row[aria-current]")?.removeAttribute("aria-current");
  byId(`row-${wantedId()}`)?.setAttribute("aria-current", "true");
  place ??= byId(`item-${wantedId()}`)?.dataset.place ?? null;
}

on("click", "a[data-go], #back", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.id === "back" ? addressOf(null) : link.href);
});
addEventListener("popstate", show);
document.addEventListener("address:wanted", ({ detail }) => go(detail));
document.addEventListener("rows:changed", markOpenRow);
document.addEventListener("thread:gone", () => {
  const why = wasJustTransferred() ? "transferred" : "gone";
  go(addressOf(null), { replace: true });
  showKnownProblem(why);
});
markOpenRow();
