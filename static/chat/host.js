/** The page that embeds the chat. frame-ancestors has already decided that it may. */

import { seen, skipped, token } from "./memory.js";

// It keeps a copy of these, since browsers block or forget what a third party's frame stores.
const KEPT = { token, seen, skipped };

export const isEmbedded = parent !== window && new URLSearchParams(location.search).has("embedded");
let origin;
let isOpen = !isEmbedded;

export const isWatched = () => isOpen && !document.hidden;

/** Resolves once the chat knows who its visitor is. */
export function meetHost(onToggle) {
  return new Promise((met) => {
    if (!isEmbedded) return met();
    addEventListener("message", ({ source, data, origin: from }) => {
      if (source !== parent || data?.balcao !== "panel") return;
      if (!origin) adopt(data.kept);
      origin = from;
      isOpen = data.isOpen;
      onToggle(isOpen);
      met();
    });
  });
}

function adopt(kept) {
  if (!/^[0-9a-f]{64}$/.test(kept?.token)) return;
  for (const [name, slot] of Object.entries(KEPT)) slot.set(kept[name] ?? null);
}

export function shareMemory() {
  const kept = Object.entries(KEPT).map(([name, slot]) => [name, slot.get()]);
  if (token.get()) tellHost("keep", { kept: Object.fromEntries(kept) });
}

export function tellHost(what, particulars = {}) {
  if (origin) parent.postMessage({ balcao: what, ...particulars }, origin);
}
