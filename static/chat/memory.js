/** What the browser remembers. Storage may be blocked, above all inside another site's frame. */

const { organization, site } = document.body.dataset;

/** `area` is "localStorage" or "sessionStorage". Where it is blocked, this lasts as long as the page. */
function slot(area, name) {
  const key = `balcao.chat.${organization}.${site}.${name}`;
  let value = null;
  return {
    get() {
      try {
        return JSON.parse(window[area].getItem(key)) ?? value;
      } catch {
        return value;
      }
    },
    set(next) {
      value = next;
      try {
        window[area].setItem(key, JSON.stringify(next));
      } catch {
        // The copy above will do.
      }
    },
  };
}

export const token = slot("localStorage", "token");
export const seen = slot("localStorage", "seen");
export const skipped = slot("localStorage", "skipped");
// A visitor's words stay with the tab, and are gone when it closes.
export const draft = slot("sessionStorage", "draft");
export const unsent = slot("sessionStorage", "unsent");

export function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
