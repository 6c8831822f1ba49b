import { followChannel } from "./composer.js";
import { byId, on, tell } from "./dom.js";
import { followDraft } from "./draft.js";
import { showQuote } from "./quoting.js";
import { coalesced, fetchFragment, patchRegions } from "./regions.js";
import { request } from "./requests.js";
import { settled } from "./sending.js";

const NEAR_BOTTOM_PX = 120;
const SHORTEST_WAIT_MS = 1000;

let dueTimer;
let marking;

export function openConversationId() {
  return Number(byId("thread")?.dataset.conversation) || null;
}

export const lastMessageId = () => Number(byId("messages").lastElementChild?.dataset.message ?? 0);

// The scroller is a reversed column: it starts at its end, where scrollTop is 0, and stays there
// by itself as the content or the composer grows.
const isNearBottom = (scroller) => scroller.scrollTop > -NEAR_BOTTOM_PX;

const toBottom = () => (byId("scroller").scrollTop = 0);
document.addEventListener("composer:sent", toBottom);

export function setUpThread() {
  const scroller = byId("scroller");
  if (!scroller) return;
  const jump = byId("jump");
  jump.addEventListener("click", toBottom);
  scroller.addEventListener("scroll", () => (jump.hidden ||= isNearBottom(scroller)));
  markRead();
}

async function markRead() {
  const { dataset } = byId("thread");
  const through = [...byId("messages").querySelectorAll(".from-customer")].at(-1)?.dataset.message;
  if (document.hidden || !through || through === dataset.readThrough) return;
  dataset.readThrough = through;
  const marked = request(dataset.read, { fields: { through } }).catch(() => null);
  marking = Promise.all([marking, marked]);
  if (!(await marked)?.ok) delete dataset.readThrough;
}

// A mark that is still on its way would undo it.
on("htmx:confirm", "#mark-unread", (button, event) => {
  event.preventDefault();
  Promise.resolve(marking).then(() => event.detail.issueRequest(true));
});

export const refreshThread = coalesced(async () => {
  const thread = byId("thread");
  if (!thread) return;
  const query = new URLSearchParams(location.search);
  query.set("after", lastMessageId());
  const fragment = await fetchFragment(`${thread.dataset.updates}?${query}`);
  // A draft that is being sent is left alone until its answer comes.
  await settled(byId("draft-form"));
  if (!thread.isConnected) return;
  if (!fragment) return tell("thread:gone");
  const arrived = fragment.getElementById("new-messages");
  if (!arrived) return;

  keepingPlace(arrived.children.length > 0, () => {
    patchRegions(fragment);
    [...fragment.getElementById("changed-messages").children].forEach(redraw);
    for (const message of [...arrived.children]) {
      byId("messages").append(message);
      htmx.process(message);
    }
  });
  followChannel();
  showQuote();
  if ("hasNewer" in arrived.dataset) refreshThread();
  else followDraft();
  markRead();
  refreshWhenReplyIsDue();
});

/** One that is drawn as it now stands is left alone. A sound goes on playing in either case. */
function redraw(message) {
  const drawn = byId(message.id);
  if (!drawn || drawn.dataset.changed === message.dataset.changed) return;
  drawn.after(message); // first, since a player that moves to another document starts again
  for (const player of drawn.querySelectorAll("audio")) {
    message.querySelector(`audio[src="${player.getAttribute("src")}"]`)?.replaceWith(player);
  }
  drawn.remove();
  htmx.process(message);
}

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

// Waiting turns into writing as time passes, and no event says so.
function refreshWhenReplyIsDue() {
  clearTimeout(dueTimer);
  const due = document.querySelector("#ai-status [data-due]")?.dataset.due;
  if (!due) return;
  dueTimer = setTimeout(refreshThread, Math.max(Date.parse(due) - Date.now(), SHORTEST_WAIT_MS));
}
