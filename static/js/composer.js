import { showKnownProblem } from "./problems.js";

let sending = Promise.resolve();

/** An update must wait for this, or a draft that is being sent would look like one gone stale. */
export const sendsFinished = () => sending;

export function forgetUnsent() {
  sessionStorage.clear();
}

export function setUpComposer() {
  const reply = document.getElementById("reply-form");
  if (!reply) return;
  setUpReply(reply);
  setUpDraft(document.getElementById("draft-form"), reply);
}

function setUpReply(form) {
  const { text, external_id: externalId, private: mode } = form.elements;
  const key = form.dataset.storageKey;
  const unsent = JSON.parse(sessionStorage.getItem(key));
  if (unsent && !text.value) [text.value, mode.value, externalId.value] = unsent;

  // The id follows the content: sending the same thing twice makes one message, an edit a new one.
  function changed() {
    externalId.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    if (!text.value) return sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify([text.value, mode.value, externalId.value]));
  }

  form.addEventListener("input", changed);
  form.querySelector(".modes").addEventListener("click", ({ detail: clicks }) => {
    if (clicks) setTimeout(() => text.focus());
  });
  onSent(form, (sent) => {
    // Whatever was typed while the request was under way stays.
    if (text.value.startsWith(sent)) text.value = text.value.slice(sent.length).trimStart();
    changed();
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
  }

  const [draftId, edited] = JSON.parse(sessionStorage.getItem(key)) ?? [];
  if (edited && draftId === fields.draft_id?.value) fields.text.value = edited;
  else if (edited) {
    moveToReply(edited);
    sessionStorage.removeItem(key);
  }

  const isEdited = () => fields.text?.value && fields.text.value !== fields.text.defaultValue;
  form.addEventListener("input", () => {
    if (!isEdited()) return sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify([fields.draft_id.value, fields.text.value]));
  });
  onSent(form, () => {
    form.querySelector(".draft").remove();
    sessionStorage.removeItem(key);
  });
  document.getElementById("draft").addEventListener("region:replacing", () => {
    if (!isEdited()) return;
    moveToReply(fields.text.value);
    sessionStorage.removeItem(key);
    if (document.activeElement === fields.text) reply.elements.text.focus();
  });
}

function onSent(form, callback) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    if (form.elements.text?.value.trim()) form.requestSubmit();
  });
  form.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (target !== form) return;
    const sent = form.elements.text.value;
    const finished = new Promise((resolve) => xhr.addEventListener("loadend", resolve)).then(() => {
      if (xhr.status !== 204) return;
      callback(sent);
      form.dispatchEvent(new Event("composer:sent", { bubbles: true }));
    });
    sending = Promise.allSettled([sending, finished]);
  });
}
