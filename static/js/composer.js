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
  setUpDraft(document.getElementById("draft-form"), reply.elements.text);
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

function setUpDraft(form, replyText) {
  onSent(form, () => form.elements.text.remove());
  document.getElementById("draft").addEventListener("region:replacing", () => {
    const { text } = form.elements;
    if (!text || text.value === text.defaultValue) return;
    replyText.value = [replyText.value, text.value].filter(Boolean).join("\n\n");
    replyText.dispatchEvent(new Event("input", { bubbles: true }));
    if (document.activeElement === text) replyText.focus();
    showKnownProblem("draftReplaced");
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
