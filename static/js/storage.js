// What this browser remembers. Where storage is refused or full, it lasts until the page closes.

const DRAFT_PREFIX = "unsent:";
const DRAFT_LIFE_MS = 7 * 24 * 3600 * 1000;
const fallback = new Map();

export function recall(key) {
  try {
    return (fallback.get(key) ?? JSON.parse(localStorage.getItem(key)))?.value;
  } catch {
    return undefined;
  }
}

/** `undefined` forgets it. */
export function remember(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ value, at: Date.now() }));
    fallback.delete(key);
  } catch {
    fallback.set(key, { value });
  }
}

export function forgetDrafts(olderThanMs = -1) {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX))) {
      if (Date.now() - JSON.parse(localStorage.getItem(key)).at > olderThanMs) remember(key);
    }
  } catch {
    fallback.clear();
  }
}

forgetDrafts(DRAFT_LIFE_MS);
