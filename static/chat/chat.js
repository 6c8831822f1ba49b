import "../js/double_click.js";
import { followOffer, startChoices } from "./choices.js";
import { complain, focusComposer, startComposer, takeBack } from "./composer.js";
import { offerFiles } from "./files.js";
import { isEmbedded, isWatched, meetHost, pageFields, tellHost } from "./host.js";
import { refresh, stayCurrent } from "./live.js";
import { credential, randomHex, seen, token } from "./memory.js";
import { resumeUnsent, send, settle, startOutbox } from "./outbox.js";
import { offerPerson, startPersonButton } from "./person.js";
import { ask } from "./questions.js";
import { toEnd } from "./scrolling.js";
import { followMailing, reportSeen } from "./seeing.js";
import { renewSession, startSession } from "./session.js";
import { fetchNewer, lastId, offerOlder, repliesAfter } from "./thread.js";

const TITLE = document.title;
const welcome = document.getElementById("welcome");

async function fetchNews() {
  const status = await fetchNewer((message) => message.client_id && settle(message.client_id));
  document.getElementById("writing").hidden = !status.ai_is_writing;
  welcome.hidden = Boolean(document.querySelector(".message"));
  ask(status);
  followOffer(status.offer);
  offerPerson(!status.is_with_team);
  followMailing(status);
  countUnread();
  resumeUnsent();
  return status.conversation;
}

function countUnread() {
  if (isWatched() && lastId() > seen.get()) seen.set(lastId());
  if (isWatched()) reportSeen(lastId());
  const count = repliesAfter(seen.get() ?? 0);
  document.title = count ? `(${count}) ${TITLE}` : TITLE;
  tellHost("unread", { count });
}

function write(text, files, id, fields = {}) {
  // Until now there was nobody to remember.
  if (!credential()) token.set(randomHex(32));
  welcome.hidden = true;
  send(text, files, { ...pageFields(), ...fields }, id);
  toEnd();
}

function followPanel(isOpen) {
  if (!isOpen) return;
  countUnread();
  focusComposer();
}

function offerClosing() {
  const button = document.getElementById("close");
  button.hidden = false;
  button.addEventListener("click", () => tellHost("close"));
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector("dialog[open]")) tellHost("close");
  });
}

// Pressing Enter before the host has answered must not submit the form as a page would.
document.getElementById("composer").addEventListener("submit", (event) => event.preventDefault());
const visitor = await meetHost(followPanel, (jwt) => renewSession(jwt).then(refresh));
if (isEmbedded) offerClosing();
await startSession(visitor);
if (parent === window) focusComposer();
welcome.hidden = Boolean(credential());
startComposer(write);
startChoices(write);
startPersonButton(write);
offerPerson(!credential());
startOutbox(takeBack);
offerOlder(complain);
offerFiles(complain);
stayCurrent(fetchNews);
document.body.dataset.ready = true;
