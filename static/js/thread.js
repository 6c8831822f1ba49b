import { sendsFinished } from "./composer.js";
import { showKnownProblem } from "./problems.js";
import { coalesced, fetchFragment, patchRegions } from "./regions.js";

const NEAR_BOTTOM_PX = 120;
const SHORTEST_WAIT_MS = 1000;

const byId = (id) => document.getElementById(id);
let dueTimer;

export function openConversationId() {
  return Number(byId("thread")?.dataset.conversation);
}

// The scroller is a reversed column: it starts at its end, where scrollTop is 0, and stays there
// by itself as the content or the composer grows.
const isNearBottom = (scroller) => scroller.scrollTop > -NEAR_BOTTOM_PX;

export function setUpThread() {
  const scroller = byId("scroller");
  if (!scroller) return;
  const jump = byId("jump");
  const toBottom = () => (scroller.scrollTop = 0);
  jump.addEventListener("click", toBottom);
  byId("thread").addEventListener("composer:sent", toBottom);
  scroller.addEventListener("scroll", () => (jump.hidden ||= isNearBottom(scroller)));
}

export const refreshThread = coalesced(async () => {
  const thread = byId("thread");
  if (!thread) return;
  const after = byId("messages").lastElementChild?.dataset.message ?? 0;
  const fragment = await fetchFragment(`${thread.dataset.updates}&after=${after}`);
  await sendsFinished();
  if (!thread.isConnected) return;
  if (!fragment) return showKnownProblem("gone");
  const arrived = fragment.getElementById("new-messages");
  if (!arrived) return;

  keepingPlace(arrived.children.length > 0, () => {
    patchRegions(fragment);
    for (const message of [...arrived.children]) {
      byId("messages").append(message);
      htmx.process(message);
    }
  });
  if ("hasNewer" in arrived.dataset) refreshThread();
  refreshWhenReplyIsDue();
});

function keepingPlace(hasNews, change) {
  const scroller = byId("scroller");
  const wasNearBottom = isNearBottom(scroller);
  const top = () => byId("messages").getBoundingClientRect().top;
  const topBefore = top();
  change();
  if (!wasNearBottom) {
    scroller.scrollTop += top() - topBefore;
    if (hasNews) byId("jump").hidden = false;
  } else if (hasNews) {
    scroller.scrollTop = 0;
  }
}

// Waiting turns into writing as time passes, and no hint says so.
function refreshWhenReplyIsDue() {
  clearTimeout(dueTimer);
  const due = document.querySelector("#ai-status [data-due]")?.dataset.due;
  if (!due) return;
  dueTimer = setTimeout(refreshThread, Math.max(Date.parse(due) - Date.now(), SHORTEST_WAIT_MS));
}
