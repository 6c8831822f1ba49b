// The entry point: joins htmx's requests, the socket's events and the parts of the page.

import "./articles.js";
import "./bulk.js";
import "./clock.js";
import "./contact_editor.js";
import "./double_click.js";
import "./filters.js";
import "./keyboard.js";
import "./mail.js";
import "./menus.js";
import { setUpComposer } from "./composer.js";
import { byId, on } from "./dom.js";
import { refreshCounts, refreshList, refreshRows, serversPaceMs } from "./list.js";
import { closeConversation, openNext } from "./navigation.js";
import { hearColleague, whereabouts } from "./presence.js";
import { clearProblem, showFailure } from "./problems.js";
import { rememberRegions } from "./regions.js";
import { csrfToken } from "./requests.js";
import { listen } from "./socket.js";
import { forgetDrafts } from "./storage.js";
import { lastMessageId, openConversationId, refreshThread, setUpThread } from "./thread.js";

// Events can be lost, so the page also asks now and then.
const SAFETY_REFRESH_MS = 60_000;

function refreshAll() {
  refreshList();
  refreshThread();
}

function refreshLater() {
  setTimeout(() => {
    refreshAll();
    refreshLater();
  }, Math.max(SAFETY_REFRESH_MS, serversPaceMs));
}

function setUpPane() {
  rememberRegions(byId("pane"));
  setUpThread();
  setUpComposer();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "get") return;
  detail.headers["X-CSRFToken"] = csrfToken();
  if (detail.elt.closest("#thread")) detail.parameters.seen = lastMessageId();
});

// On the request itself, since a live update may remove the element before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, target, requestConfig } }) => {
  const { verb, elt, parameters } = requestConfig;
  const conversationId = openConversationId();
  const movesOn = elt.id === "resolve" ? "movesOn" in elt.dataset : parameters.resolve;
  clearProblem();
  if (elt.id === "take_over") byId("reply-text").focus();
  xhr.addEventListener("loadend", () => {
    const succeeded = xhr.status >= 200 && xhr.status < 300;
    if (!succeeded) showFailure(xhr, target);
    // Left open, it would count as read again.
    if (succeeded && elt.id === "mark-unread" && conversationId === openConversationId()) closeConversation();
    if (verb === "post") refreshAll();
    if (succeeded && movesOn && conversationId === openConversationId()) {
      openNext({ toWrite: elt.id !== "resolve" });
    }
  });
});

on("click", "[data-beside]", (link, event) => {
  const place = `width=420,height=700,left=${screenX + outerWidth - 440},top=${screenY + 100}`;
  if (matchMedia("(pointer: fine)").matches && open(link.href, "balcao-chat", place)) {
    event.preventDefault();
  }
});

document.addEventListener("pane:changed", setUpPane);
document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
byId("log-out").addEventListener("submit", () => forgetDrafts());
// A page that the browser kept may have outlived its login.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
refreshLater();

rememberRegions(document);
setUpPane();
listen({
  report: whereabouts,
  onOpen: refreshCounts,
  onGap: refreshAll,
  onNews({ conversation_id: conversationId, colleague }) {
    if (colleague) hearColleague(colleague);
    if (!conversationId) return;
    refreshRows(conversationId);
    if (conversationId === openConversationId()) refreshThread();
  },
});
