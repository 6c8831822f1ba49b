// The bell. Its count comes with each update of the list, and the rest follows from that.

import { alertSoon, dismissAlerts } from "../notifications/device.js";
import { setUpMentions } from "../notifications/mentions.js";
import { byId, on } from "./dom.js";
import { refreshList } from "./list.js";
import { go } from "./navigation.js";
import { showKnownProblem } from "./problems.js";
import { coalesced, fetchFragment, patchRegions } from "./regions.js";
import { request } from "./requests.js";
import { openConversationId } from "./thread.js";

const dialog = byId("notifications");
const count = byId("unseen-count");
const { home } = byId("list").dataset;
const unseen = () => count.firstElementChild.dataset;
let newest = Number(unseen().newest);
// Opened on purpose, and so seen even where the browser gives the page no focus.
let justOpened = openConversationId();

const loadList = coalesced(async () => {
  if (dialog.open) patchRegions(await fetchFragment(dialog.dataset.list));
});

const seeOpenConversation = coalesced(async () => {
  const id = openConversationId();
  const isLookedAt = !document.hidden && (document.hasFocus() || id === justOpened);
  justOpened = null;
  const { conversations, hasMore } = unseen();
  const hasNews = hasMore !== undefined || conversations.split(",").includes(String(id));
  if (!id || !isLookedAt || !hasNews) return;
  await request(`${home}${id}/notifications/seen/`, { fields: {} });
  dismissAlerts(id);
  if (document.body.dataset.live !== "true") refreshList();
});

function followCount() {
  if (Number(unseen().newest) > newest) {
    alertSoon(newest);
    newest = Number(unseen().newest);
  }
  seeOpenConversation();
  loadList();
}

function showList() {
  if (!dialog.open) dialog.showModal();
  loadList();
}

on("click", "#see-all", async ({ value: through }) => {
  byId("close-notifications").focus(); // this button is about to go
  const response = await request(dialog.dataset.seen, { fields: { through } }).catch(() => null);
  if (!response?.ok) {
    dialog.close();
    return showKnownProblem("failed");
  }
  dismissAlerts();
  refreshList();
});
on("click", "#notifications a[data-go]", () => dialog.close());
byId("bell").addEventListener("click", showList);
// Not `closedby`, with which the second half of a double click on the bell would close it.
dialog.addEventListener("click", ({ target, detail: clicks }) => {
  if (target === dialog && clicks < 2) dialog.close();
});
byId("log-out").addEventListener("submit", () => dismissAlerts());

document.addEventListener("alert:followed", ({ detail: { url } }) => {
  const id = new URL(url, location.href).searchParams.get("conversation");
  if (!id) return showList();
  dialog.close();
  go(`${home}${id}/${location.search}`);
});
document.addEventListener("pane:changed", () => {
  justOpened = openConversationId();
  seeOpenConversation();
  setUpMentions();
});
document.addEventListener("visibilitychange", seeOpenConversation);
addEventListener("focus", seeOpenConversation);
new MutationObserver(followCount).observe(count, { childList: true });
seeOpenConversation();
setUpMentions();
