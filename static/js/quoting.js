// The earlier message that the one being written points at. The server supplies its words.

import { byId, on } from "./dom.js";

const field = () => byId("reply-form").elements.in_reply_to;

export function showQuote() {
  const message = byId(`message-${field().value}`);
  if (message && "removed" in message.dataset) return quote("");
  const words = message?.querySelector(".bubble > :is(.prose, .verbatim), .bubble .file bdi")?.textContent;
  const bar = byId("quoting");
  bar.hidden = !field().value;
  bar.firstElementChild.textContent = words ?? message?.querySelector("img")?.alt ?? bar.dataset.earlier;
}

function quote(messageId) {
  field().value = messageId;
  field().form.dispatchEvent(new Event("input"));
}

on("click", "[data-quotes], #quoting button", ({ dataset }) => {
  quote(dataset.quotes ?? "");
  byId("reply-text").focus();
});
