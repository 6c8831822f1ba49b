// Tells colleagues where this operator is, and shows who else is in the open conversation.

import { byId, on, tell } from "./dom.js";
import { openConversationId } from "./thread.js";

const TYPING_MS = 4000;
// Each page repeats itself every five seconds.
const FORGET_MS = 13_000;

const colleagues = new Map();
let typingTimer = null;

export function whereabouts() {
  const viewing = document.hidden ? null : openConversationId();
  return { viewing, typing: typingTimer !== null };
}

export function hearColleague({ viewing, tab, name, state }) {
  clearTimeout(colleagues.get(tab)?.timer);
  if (state === "left" || viewing !== openConversationId()) return forget(tab);
  colleagues.set(tab, { name, state, timer: setTimeout(forget, FORGET_MS, tab) });
  show();
}

function forget(tab) {
  colleagues.delete(tab);
  show();
}

function show() {
  const line = byId("colleagues");
  if (!line) return;
  const states = new Map();
  for (const { name, state } of colleagues.values()) {
    if (states.get(name) !== "typing") states.set(name, state);
  }
  const text = [...states]
    .map(([name, state]) => line.dataset[state].replace("{name}", () => name))
    .join(" · ");
  if (line.textContent !== text) line.textContent = text;
  line.classList.toggle("typing", [...states.values()].includes("typing"));
}

function stopTyping() {
  clearTimeout(typingTimer);
  typingTimer = null;
  tell("presence:changed");
}

on("input", ".composer textarea", () => {
  const wasTyping = typingTimer !== null;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(stopTyping, TYPING_MS);
  if (!wasTyping) tell("presence:changed");
});
document.addEventListener("composer:sent", stopTyping);
document.addEventListener("visibilitychange", stopTyping);
document.addEventListener("pane:changed", () => {
  colleagues.clear();
  stopTyping();
});
