// The panel's form that passes a conversation on, with a note.

import { byId } from "./dom.js";
import { closeMenu } from "./menus.js";
import { openConversationId } from "./thread.js";

let transferredId = null;

/** So that an operator who can no longer open it is not told that it was deleted. */
export const wasJustTransferred = () => transferredId === openConversationId();

// The menu stays open until it has gone through, so that a refusal loses no note.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  if (requestConfig.elt.id !== "transfer") return;
  transferredId = openConversationId();
  xhr.addEventListener("loadend", () => {
    if (xhr.status !== 204) return (transferredId = null);
    byId("transfer-form").reset();
    closeMenu();
  });
});
document.addEventListener("pane:changed", () => (transferredId = null));
