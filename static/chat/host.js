/** The page that embeds the chat. frame-ancestors has already decided that it may. */

import { draft, memory, seen, skipped, token, unsent } from "./memory.js";

// It keeps a copy of these, since browsers block or forget what a third party's frame stores.
const KEPT = { token, seen, skipped, draft, unsent };

export const isEmbedded = parent !== window && new URLSearchParams(location.search).has("embedded");
let origin;
let isOpen = !isEmbedded;
let isAdopting = false;

export const isWatched = () => isOpen && !document.hidden;

/** Resolves once the chat knows who its visitor is. */
export function meetHost(onToggle) {
  return new Promise((met) => {
    if (!isEmbedded) return met();
    addEventListener("message", ({ source, data, origin: from }) => {
      if (source !== parent) return;
      if (data?.balcao === "kept") adopt(data.kept, (slot) => slot.isBlocked);
      if (data?.balcao !== "panel") return;
      if (!origin) {
        adopt(data.kept, isBehindHost);
        origin = from;
        if (token.get()) shareMemory();
      }
      isOpen = data.isOpen;
      onToggle(isOpen);
      met();
    });
    memory.addEventListener("saved", shareMemory);
    // The host's origin is not known yet, and this tells nothing but that the chat has loaded.
    parent.postMessage({ balcao: "ready" }, "*");
  });
}

// Words that the frame still has are the newer: the chat's own page may have sent them since.
const isBehindHost = (slot) => ![draft, unsent].includes(slot) || slot.get() === null;

function adopt(kept, wants) {
  if (!kept || (kept.token && !/^[0-9a-f]{64}$/.test(kept.token))) return;
  isAdopting = true;
  for (const [name, slot] of Object.entries(KEPT)) if (name in kept && wants(slot)) slot.set(kept[name]);
  isAdopting = false;
  memory.dispatchEvent(new Event("changed"));
}

function shareMemory() {
  if (isAdopting) return;
  const kept = Object.entries(KEPT).map(([name, slot]) => [name, slot.get()]);
  tellHost("keep", { kept: Object.fromEntries(kept.filter(([, value]) => value !== null)) });
}

export function tellHost(what, particulars = {}) {
  if (origin) parent.postMessage({ balcao: what, ...particulars }, origin);
}
