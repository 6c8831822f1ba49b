import { setUpAttachments } from "./attachments.js";
import { byId, tell } from "./dom.js";
import { showKnownProblem } from "./problems.js";
import { setUpSavedReplies } from "./saved_replies.js";
import { recall, remember } from "./storage.js";
import { setUpSuggestions } from "./suggestions.js";

let sending = Promise.resolve();

/** An update must wait for this, or a draft that is being sent would look like one gone stale. */
export const sendsFinished = () => sending;

export function setUpComposer() {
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
  form.elements.private.value = String(isNote);
  followChannel();
  form.dispatchEvent(new Event("input"));
  form.elements.text.focus();
}

/** While a channel takes no free text, only notes can be written. */
export function followChannel() {
  if (document.querySelector(".replaces-reply")) byId("reply-form").elements.private.value = "true";
}

export function forgetUnsent() {
  const key = byId("reply-form").dataset.storageKey;
  remember(key);
  remember(`${key}:draft`);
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
    if (content() !== identified) externalId.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    identified = content();
    if (text.value) return remember(key, [text.value, mode.value, externalId.value, warning.hidden]);
    remember(key);
    warning.hidden = true;
    form.querySelector(".suggestion").replaceChildren();
  }

  form.addEventListener("input", changed);
  form.querySelector(".modes").addEventListener("click", ({ detail: clicks }) => {
    if (clicks) setTimeout(() => text.focus());
  });
  form.addEventListener("htmx:confirm", (event) => {
    if (!text.value.trim() && !files.chosen().length) event.preventDefault();
  });
  onSend(form, () => {
    const [sent, sentFiles] = [text.value, files.chosen()];
    return () => {
      // The operator may have left and come back, to a new form that holds the same draft.
      const current = byId("reply-form");
      if (current !== form && current?.dataset.storageKey === key) {
        current.dispatchEvent(new CustomEvent("reply:sent", { detail: [sent, sentFiles] }));
      } else takeOut(sent, sentFiles);
    };
  });
  form.addEventListener("reply:sent", ({ detail }) => takeOut(...detail));

  // Whatever was typed while the request was under way stays.
  function takeOut(sent, sentFiles) {
    if (text.value.startsWith(sent)) text.value = text.value.slice(sent.length).trimStart();
    files.remove(sentFiles);
    identified = null;
    changed();
  }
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
    // A click, because htmx reads the button's value from it.
    form.querySelector(event.shiftKey && form.elements.resolve ? "[name=resolve]" : ".primary").click();
  });
  form.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (target !== form) return;
    const arrived = starting();
    const finished = new Promise((resolve) => xhr.addEventListener("loadend", resolve)).then(() => {
      if (xhr.status !== 204) return;
      arrived();
      if (form.isConnected) tell("composer:sent");
    });
    sending = Promise.allSettled([sending, finished]);
  });
}
