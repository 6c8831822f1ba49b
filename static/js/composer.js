import { setUpAttachments } from "./attachments.js";
import { byId, tell } from "./dom.js";
import { showKnownProblem } from "./problems.js";
import { setUpSavedReplies } from "./saved_replies.js";
import { recall, remember } from "./storage.js";
import { setUpSuggestions } from "./suggestions.js";

const sending = new WeakMap();
// By conversation, what takes a sent message out of the form that is on the page now.
const openForms = new Map();

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// Whatever was typed while the request was under way stays.
const without = (sent, text) => (text.startsWith(sent) ? text.slice(sent.length).trimStart() : text);

/** An update must wait for this, or a draft that is being sent would look like one gone stale. */
export const draftSent = () => sending.get(byId("draft-form"));

export function setUpComposer() {
  openForms.clear();
  const reply = byId("reply-form");
  if (!reply) return;
  setUpSavedReplies(reply.elements.text);
  setUpReply(reply);
  setUpSuggestions(reply);
  setUpDraft(byId("draft-form"), reply);
  followChannel();
}

export function startWriting({ isNote }) {
  const form = byId("reply-form");
  const { text, files, private: mode } = form.elements;
  // One key must not turn a note that is under way into something the customer sees.
  if (isNote || !(text.value || files.files.length)) mode.value = String(isNote);
  followChannel();
  form.dispatchEvent(new Event("input"));
  text.focus();
}

/** While a channel takes no free text, only notes can be written. */
export function followChannel() {
  if (document.querySelector(".replaces-reply")) byId("reply-form").elements.private.value = "true";
}

function setUpReply(form) {
  const { text, external_id: externalId, private: mode } = form.elements;
  const warning = byId("not-public");
  const key = form.dataset.storageKey;
  const files = setUpAttachments(form);
  const unsent = recall(key);
  if (unsent && !text.value) [text.value, mode.value, externalId.value, warning.hidden] = unsent;
  const content = () => JSON.stringify([text.value, mode.value, files.describe()]);
  let identified = content();

  // The id follows the content: sending the same thing twice makes one message, an edit a new one.
  function changed() {
    if (content() !== identified) externalId.value = newId();
    identified = content();
    if (!text.value) {
      warning.hidden = true;
      form.querySelector(".suggestion").replaceChildren();
    }
    // Files alone count, or a note's file would come back as a reply's.
    const isBegun = text.value || files.chosen().length;
    remember(key, isBegun ? [text.value, mode.value, externalId.value, warning.hidden] : undefined);
  }

  form.addEventListener("input", changed);
  form.querySelector(".modes").addEventListener("click", ({ detail: clicks }) => {
    if (clicks) setTimeout(() => text.focus());
  });
  form.addEventListener("htmx:confirm", (event) => {
    if (!text.value.trim() && !files.chosen().length) event.preventDefault();
  });
  openForms.set(key, (sent) => {
    text.value = without(sent, text.value);
    files.show();
    identified = null;
    changed();
  });
  onSend(form, () => {
    const [sent, sentFiles] = [text.value, files.chosen()];
    text.focus(); // on the button, the next letters typed would be shortcuts
    // By the time it arrives the operator may have left, or left and come back.
    return () => {
      files.forget(sentFiles);
      if (openForms.has(key)) return openForms.get(key)(sent);
      const [kept = "", keptMode, , isPublic] = recall(key) ?? [];
      const rest = without(sent, kept);
      remember(key, rest || files.chosen().length ? [rest, keptMode, newId(), isPublic] : undefined);
    };
  });
}

function setUpDraft(form, reply) {
  const key = `${reply.dataset.storageKey}:draft`;
  const fields = form.elements;

  function moveToReply(edited) {
    const { text } = reply.elements;
    text.value = [text.value, edited].filter(Boolean).join("\n\n");
    reply.dispatchEvent(new Event("input"));
    showKnownProblem("draftReplaced");
    remember(key);
  }

  const [draftId, edited] = recall(key) ?? [];
  if (edited && draftId === fields.draft_id?.value) fields.text.value = edited;
  else if (edited) moveToReply(edited);

  const isEdited = () => fields.text?.value && fields.text.value !== fields.text.defaultValue;
  form.addEventListener("input", () => {
    remember(key, isEdited() ? [fields.draft_id.value, fields.text.value] : undefined);
  });
  onSend(form, () => () => {
    form.querySelector(".draft").remove();
    if (form.isConnected) reply.elements.text.focus();
    remember(key);
  });
  byId("draft").addEventListener("region:replacing", () => {
    if (!isEdited()) return;
    moveToReply(fields.text.value);
    if (document.activeElement === fields.text) reply.elements.text.focus();
  });
}

/** `starting` is called as the form is sent, and returns what to do once it has arrived. */
function onSend(form, starting) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    if (event.repeat) return;
    const resolves = event.shiftKey && form.elements.private?.value === "false";
    // A click, because htmx reads the button's value from it.
    form.querySelector(resolves ? "[name=resolve]" : ".primary")?.click();
  });
  form.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (target !== form) return;
    const arrived = starting();
    const finished = new Promise((resolve) => xhr.addEventListener("loadend", resolve)).then(() => {
      if (xhr.status !== 204) return;
      arrived();
      if (form.isConnected) tell("composer:sent");
    });
    sending.set(form, Promise.allSettled([finished]));
  });
}
