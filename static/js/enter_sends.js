// The choice of sending with Enter alone. It belongs to a keyboard, so this browser keeps it.

import { byId, on } from "./dom.js";
import { recall, remember } from "./storage.js";

const KEY = `enter-sends:${document.querySelector("[data-member]").dataset.member}`;

/** What is in sight decides, and on a touch screen the box is not shown. */
export const enterSends = () => byId("enter-sends").checked && Boolean(byId("enter-sends").offsetParent);

export function showEnterChoice() {
  const box = byId("enter-sends");
  if (box) box.checked = Boolean(recall(KEY));
}

on("change", "#enter-sends", ({ checked }) => remember(KEY, checked || undefined));
addEventListener("storage", showEnterChoice); // from another tab
