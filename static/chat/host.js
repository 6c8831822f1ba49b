/** The page that embeds the chat. frame-ancestors has already decided that it may. */

import { draft, memory, seen, session, skipped, token, unsent } from "./memory.js";

// It keeps a copy of these, since browsers block or forget what a third party's frame stores.
export const KEPT = { token, seen, skipped, draft, unsent };

export const isEmbedded = parent !== window && new URLSearchParams(location.search).has("embedded");
let origin;
let isOpen = !isEmbedded;
let isAdopting = false;
let page;

/** The fields that tell the server which of the host's pages the visitor is on. */
export const pageFields = () => (page ? { page_url: page.url, page_title: page.title } : {});

export const isWatched = () => isOpen && !document.hidden;

/** Resolves to what the host says of who its visitor is. */
export function meetHost(onToggle, onNewToken) {
  return new Promise((met) => {
    if (!isEmbedded) return met({});
    addEventListener("message", ({ source, data, origin: from }) => {
      if (source !== parent) return;
      if (data?.balcao) page = data.page;
      if (data?.balcao === "kept") adopt(session.jwt ? data.keptForCustomer : data.kept, (slot) => slot.isBlocked);
      if (data?.balcao === "token") onNewToken(data.jwt);
      if (data?.balcao !== "panel") return;
      if (!origin) {
        // After signing out, the host's copy is all that may be remembered.
        if (data.kept?.isAfresh) for (const slot of Object.values(KEPT)) slot.set(null);
        adopt(data.kept, isBehindHost);
        origin = from;
        if (token.get() || data.kept?.isAfresh) shareMemory();
      }
      isOpen = data.isOpen;
      onToggle(isOpen);
      met(data);
    });
    memory.addEventListener("saved", shareMemory);
    // The host's origin is not known yet, and this tells nothing but that the chat has loaded.
    parent.postMessage({ balcao: "ready" }, "*");
  });
}

// Words that the frame still has are the newer: the chat's own page may have sent them since.
const isBehindHost = (slot) => ![draft, unsent].includes(slot) || slot.get() === null;

export function adopt(kept, wants) {
  if (!kept || (kept.token && !/^[0-9a-f]{64}$/.test(kept.token))) return;
  isAdopting = true;
  for (const [name, slot] of Object.entries(KEPT)) if (name in kept && wants(slot)) slot.set(kept[name]);
  isAdopting = false;
  memory.dispatchEvent(new Event("changed"));
}

function shareMemory() {
  if (isAdopting) return;
  const kept = Object.entries(KEPT).map(([name, slot]) => [name, slot.get()]);
  const isCustomers = Boolean(session.jwt);
  tellHost("keep", { isCustomers, kept: Object.fromEntries(kept.filter(([, value]) => value !== null)) });
}

export function tellHost(what, particulars = {}) {
  if (origin) parent.postMessage({ balcao: what, ...particulars }, origin);
}
