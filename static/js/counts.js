// The numbers beside the lists and in the page's title.

import { byId } from "./dom.js";
import { rememberRegion } from "./regions.js";

export function showCounts({ counts, waiting }) {
  for (const [slug, [count, text]] of Object.entries(counts)) {
    const badge = byId(`queue-${slug}`)?.querySelector(".count");
    if (!badge || badge.dataset.count === String(count)) continue;
    badge.dataset.count = count;
    badge.textContent = text;
  }
  byId("list-title").firstElementChild.dataset.waiting = waiting;
  rememberRegion(byId("queues"));
  rememberRegion(byId("list-title"));
  showTitle();
}

export function showTitle() {
  const { textContent, dataset } = byId("list-title").firstElementChild;
  document.title = `${dataset.waiting && `(${dataset.waiting}) `}${textContent} · Balcão`;
}
