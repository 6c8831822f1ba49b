// What the reply's form and the draft's have in common.

import { tell } from "./dom.js";
import { enterSends } from "./enter_sends.js";

const COMPOSING = 229;
const sending = new WeakMap();

/** Resolves once the form has no request under way. */
export const settled = (form) => sending.get(form);

/** Whatever was typed while the request was under way stays. */
export const without = (sent, text) => (text.startsWith(sent) ? text.slice(sent.length).trimStart() : text);

function meansSend({ key, target, ctrlKey, metaKey, shiftKey, altKey, isComposing, keyCode }) {
  // Safari ends a composition, as of an accent, before it reports the Enter that ended it.
  if (key !== "Enter" || isComposing || keyCode === COMPOSING) return false;
  return ctrlKey || metaKey || (enterSends() && target.matches("textarea") && !shiftKey && !altKey);
}

/** `starting` is called as the form is sent, and returns what to do once it has arrived. */
export function onSend(form, starting) {
  form.addEventListener("keydown", (event) => {
    if (!meansSend(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    const resolves = event.shiftKey && form.elements.private?.value === "false";
    // A click, because htmx reads the button's value from it.
    form.querySelector(resolves ? "[name=resolve]" : ".primary")?.click();
  });
  form.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (target !== form) return;
    const arrived = starting();
    const finished = new Promise((resolve) => xhr.addEventListener("loadend", resolve)).then(() => {
      if (xhr.status !== 204) return;
      arrived();
      if (form.isConnected) tell("composer:sent");
    });
    sending.set(form, Promise.allSettled([finished]));
  });
}
