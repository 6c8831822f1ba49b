import { coalesced, fetchFragment, patchRegions } from "./regions.js";
import { openConversationId } from "./thread.js";

const list = document.getElementById("list");
const plainTitle = document.title;

export const refreshList = coalesced(async () => {
  patchRegions(await fetchFragment(`${list.dataset.updates}&rows=${list.dataset.rows}`));
  markOpenRow();
  const waiting = Number(document.querySelector("#queue-needs-person .count").dataset.count);
  document.title = waiting ? `(${waiting}) ${plainTitle}` : plainTitle;
});

export function markOpenRow() {
  list.querySelector(".row[aria-current]")?.removeAttribute("aria-current");
  document.getElementById(`row-${openConversationId()}`)?.setAttribute("aria-current", "true");
}

// On a phone the views are a strip that scrolls sideways.
document.querySelector("#queues [aria-current]").scrollIntoView({ block: "nearest", inline: "center" });

list.addEventListener("click", (event) => {
  const more = event.target.closest("#load-more");
  if (!more) return;
  event.preventDefault();
  list.dataset.rows = more.dataset.rows;
  refreshList();
});
