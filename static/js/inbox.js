// The entry point: joins htmx's requests, the socket's hints and the parts of the page.

import { forgetUnsent, setUpComposer } from "./composer.js";
import { markOpenRow, refreshList } from "./list.js";
import { clearProblem, showFailure } from "./problems.js";
import { rememberRegions } from "./regions.js";
import { listen } from "./socket.js";
import { openConversationId, refreshThread, setUpThread } from "./thread.js";

// Hints are best effort, so the page also asks now and then.
const SAFETY_REFRESH_MS = 60_000;

function refreshAll() {
  refreshList();
  refreshThread();
}

function setUpPane() {
  setUpThread();
  setUpComposer();
  markOpenRow();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "get") return;
  detail.headers["X-CSRFToken"] = document.forms.command.elements.csrfmiddlewaretoken.value;
});

// On the request itself, since a live update may remove the element before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, target, requestConfig } }) => {
  let wasReplaced = false;
  xhr.addEventListener("abort", () => (wasReplaced = true));
  clearProblem();
  xhr.addEventListener("loadend", () => {
    const succeeded = xhr.status >= 200 && xhr.status < 300;
    if (!succeeded && !wasReplaced) showFailure(xhr, target);
    if (requestConfig.verb === "post") refreshAll();
  });
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "pane") return;
  rememberRegions(target);
  setUpPane();
  // A hint that came while the thread was loading was not recognised as its own.
  refreshThread();
});

document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
document.getElementById("log-out").addEventListener("submit", forgetUnsent);
setInterval(refreshAll, SAFETY_REFRESH_MS);

rememberRegions(document);
setUpPane();
listen({
  onGap: refreshAll,
  onHint(conversationId) {
    refreshList();
    if (conversationId === openConversationId()) refreshThread();
  },
});
