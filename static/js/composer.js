import { setUpAttachments } from "./attachments.js";
import { byId } from "./dom.js";
import { setUpDraft } from "./draft.js";
import { setUpEmoji } from "./emoji.js";
import { showEnterChoice } from "./enter_sends.js";
import { addToReply, isBegun, isNote, setUpHeldReply } from "./held_reply.js";
import { showQuote } from "./quoting.js";
import { setUpSavedReplies } from "./saved_replies.js";
import { onSend, without } from "./sending.js";
import { recall, remember } from "./storage.js";
import { setUpSuggestions } from "./suggestions.js";

// By conversation, what takes a sent message out of the form that is on the page now.
const openForms = new Map();

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function setUpComposer() {
  openForms.clear();
  const reply = byId("reply-form");
  if (!reply) return;
  const files = setUpAttachments(reply);
  setUpSavedReplies(reply.elements.text, files);
  setUpEmoji(reply.elements.text);
  setUpReply(reply, files);
  showEnterChoice();
  setUpHeldReply(reply);
  setUpSuggestions(reply);
  followChannel();
  setUpDraft(byId("draft-form"), reply);
}

export function startWriting({ isNote: wantsNote }) {
  const form = byId("reply-form");
  const { text, private: mode } = form.elements;
  // One key must not turn a note that is under way into something the customer sees.
  if (wantsNote || !isBegun()) mode.value = String(wantsNote);
  followChannel();
  form.dispatchEvent(new Event("input"));
  text.focus();
}

/** While a channel takes no free text, only notes can be written, and a begun reply is held. */
export function followChannel() {
  if (isNote() || !document.querySelector(".replaces-reply")) return;
  const form = byId("reply-form");
  const { text, private: mode } = form.elements;
  mode.value = "true";
  if (text.value) addToReply(text.value, { isPublic: byId("not-public").hidden });
  text.value = "";
  form.dispatchEvent(new Event("input"));
}

function setUpReply(form, files) {
  const { text, external_id: externalId, private: mode, cc, in_reply_to: quoted } = form.elements;
  const warning = byId("not-public");
  const key = form.dataset.storageKey;
  const unsent = recall(key);
  if (unsent && !text.value) [text.value, mode.value, externalId.value, warning.hidden] = unsent;
  if (cc) cc.value = unsent?.[4] ?? cc.value;
  quoted.value ||= unsent?.[5] ?? "";
  const content = () => JSON.stringify([text.value, mode.value, quoted.value, files.describe()]);
  let identified = content();

  // The id follows the content: sending the same thing twice makes one message, an edit a new one.
  function changed() {
    if (content() !== identified) externalId.value = newId();
    identified = content();
    showQuote();
    if (!text.value) {
      warning.hidden = true;
      form.querySelector(".suggestion").replaceChildren();
    }
    // Files alone count, or a note's file would come back as a reply's.
    const hasContent = text.value || quoted.value || files.chosen().length;
    remember(key, hasContent ? [text.value, mode.value, externalId.value, warning.hidden, cc?.value, quoted.value] : undefined);
  }

  form.addEventListener("input", changed);
  showQuote();
  form.querySelector(".modes").addEventListener("click", ({ detail: clicks }) => {
    if (clicks) setTimeout(() => text.focus());
  });
  form.addEventListener("htmx:confirm", (event) => {
    if (!text.value.trim() && !files.chosen().length) event.preventDefault();
  });
  openForms.set(key, (sent, sentQuote) => {
    if (quoted.value === sentQuote) quoted.value = "";
    text.value = without(sent, text.value);
    files.show();
    identified = null;
    changed();
  });
  onSend(form, () => {
    const [sent, sentQuote, sentFiles] = [text.value, quoted.value, files.chosen()];
    text.focus(); // on the button, the next letters typed would be shortcuts
    // By the time it arrives the operator may have left, or left and come back.
    return () => {
      files.forget(sentFiles);
      if (openForms.has(key)) return openForms.get(key)(sent, sentQuote);
      const [kept = "", keptMode, , isPublic, keptCopies] = recall(key) ?? [];
      const rest = without(sent, kept);
      remember(key, rest || files.chosen().length ? [rest, keptMode, newId(), isPublic, keptCopies] : undefined);
    };
  });
}
