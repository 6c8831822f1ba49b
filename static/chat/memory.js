/** What the browser remembers. Storage may be blocked, above all inside another site's frame. */

const { organization, site } = document.body.dataset;

/** Fires "saved" after a change made here, and "changed" after one that another tab may have made. */
export const memory = new EventTarget();
export const storageKey = (name) => `balcao.chat.${organization}.${site}.${name}`;

/** Where storage is blocked or full, this lasts as long as the page. */
function slot(name) {
  let value = null;
  return {
    isBlocked: false,
    get() {
      try {
        if (!this.isBlocked) {
          const stored = localStorage.getItem(storageKey(name));
          if (stored !== null) value = JSON.parse(stored);
        }
      } catch {
        this.isBlocked = true;
      }
      return value;
    },
    /** From now on it starts empty, and leaves the frame's storage alone. */
    detach() {
      this.isBlocked = true;
      value = null;
    },
    set(next) {
      value = next;
      try {
        if (!session.jwt) localStorage.setItem(storageKey(name), JSON.stringify(next));
      } catch {
        this.isBlocked = true;
      }
      memory.dispatchEvent(new Event("saved"));
    },
  };
}

/** A signed-in customer's JWT. The website gives it on every page, so it is never stored. */
export const session = { jwt: null };

export const token = slot("token");
export const seen = slot("seen");
export const skipped = slot("skipped");
export const draft = slot("draft");
export const unsent = slot("unsent");

/** What the server knows this visitor by, if anything yet. */
export const credential = () => session.jwt ?? token.get();

const changed = () => memory.dispatchEvent(new Event("changed"));
addEventListener("storage", changed);
// A tab that was asleep has heard nothing.
document.addEventListener("visibilitychange", changed);

export function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
