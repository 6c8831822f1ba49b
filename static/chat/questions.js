/** What the chat asks its visitor: a way to reach them, and a rating. */

import { focusComposer } from "./composer.js";
import { shareMemory } from "./host.js";
import { refresh } from "./live.js";
import { skipped } from "./memory.js";
import { explain, request } from "./server.js";

const contact = document.getElementById("contact");
const contactThanks = document.getElementById("contact-thanks");
const rating = document.getElementById("rating");
let conversation;
// A fetch that began before the form was saved still says to ask.
let answered;

export function ask(status) {
  conversation = status.conversation;
  const asksForContact = status.asks_for_contact && ![skipped.get(), answered].includes(conversation);
  if (asksForContact && contact.hidden) placeAtHandoff();
  contact.hidden = !asksForContact;
  rating.hidden = !status.is_resolved || status.is_rated;
  document.getElementById("rating-thanks").hidden = !status.is_resolved || !status.is_rated;
}

/** There, it scrolls away as the team replies, and never stands between them and the visitor. */
function placeAtHandoff() {
  const list = document.getElementById("messages");
  const notice = [...list.querySelectorAll(".message.system")].at(-1);
  contactThanks.hidden = true;
  if (notice) notice.after(contact, contactThanks);
  else list.append(contact, contactThanks);
}

function submits(form, path, onSaved) {
  const problem = form.querySelector(".problem");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const body = new FormData(form);
    body.set("conversation", conversation);
    problem.textContent = "";
    try {
      await request(path, { body });
    } catch (error) {
      problem.textContent = explain(error);
      return;
    }
    form.hidden = true;
    form.reset();
    onSaved?.();
    focusComposer();
    refresh();
  });
}

submits(contact, "contact", () => {
  answered = conversation;
  contactThanks.hidden = false;
});
submits(rating, "rating");

document.getElementById("skip").addEventListener("click", () => {
  skipped.set(conversation);
  shareMemory();
  contact.hidden = true;
  focusComposer();
});
