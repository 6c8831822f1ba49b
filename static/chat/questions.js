/** What the chat asks its visitor: a way to reach them, and a rating. */

import { focusComposer } from "./composer.js";
import { refresh } from "./live.js";
import { skipped } from "./memory.js";
import { explain, request } from "./server.js";

const contact = document.getElementById("contact");
const contactThanks = document.getElementById("contact-thanks");
const reach = document.getElementById("reach");
const rating = document.getElementById("rating");
let conversation;
// A fetch that began before the form was saved still says to ask.
let answered;
let isAsking = false;
let isCorrecting = false;

export function ask(status) {
  conversation = status.conversation;
  isAsking = status.asks_for_contact && ![skipped.get(), answered].includes(conversation);
  if (reach.textContent !== status.reach) reach.textContent = status.reach;
  document.getElementById("mail-promise").hidden = !status.mails_replies;
  const isPlaced = contact.parentElement?.id === "messages";
  if (isAsking ? contact.hidden : status.reach && !isPlaced) placeAtHandoff();
  showContact();
  rating.hidden = !status.is_resolved || status.is_rated;
  document.getElementById("rating-thanks").hidden = !status.is_resolved || !status.is_rated;
}

function showContact() {
  contact.hidden = !isAsking && !isCorrecting;
  contactThanks.hidden = !contact.hidden || !reach.textContent;
}

/** There, it scrolls away as the team replies, and never stands between them and the visitor. */
function placeAtHandoff() {
  const list = document.getElementById("messages");
  const notice = [...list.querySelectorAll(".message.system")].at(-1);
  if (notice) notice.after(contact, contactThanks);
  else list.append(contact, contactThanks);
}

function closeContact() {
  isAsking = isCorrecting = false;
  contact.querySelector(".problem").textContent = "";
  showContact();
}

function submits(form, path, onSaved) {
  const problem = form.querySelector(".problem");
  let isSaving = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    const body = new FormData(form);
    body.set("conversation", conversation);
    problem.textContent = "";
    try {
      await request(path, { body });
    } catch (error) {
      problem.textContent = explain(error);
      return;
    } finally {
      isSaving = false;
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
  reach.textContent = ""; // until the server says how it was stored
  closeContact();
});
submits(rating, "rating");

document.getElementById("correct").addEventListener("click", () => {
  isCorrecting = true;
  showContact();
  contact.elements.reach.value = reach.textContent;
  contact.elements.reach.focus();
});

document.getElementById("skip").addEventListener("click", () => {
  skipped.set(conversation);
  closeContact();
  focusComposer();
});
