// The page puts words for the customer into the box only while it holds a reply. Beside a note they
// are held apart, since together the note would be sent out, or the reply never would.

import { byId } from "./dom.js";
import { clearProblem, showKnownProblem } from "./problems.js";
import { recall, remember } from "./storage.js";

const fields = () => byId("reply-form").elements;
const key = () => `${byId("reply-form").dataset.storageKey}:held`;
const joined = (...texts) => texts.filter(Boolean).join("\n\n");

export const isNote = () => fields().private.value === "true";
export const isBegun = () => Boolean(fields().text.value || fields().files.files.length);

export function setUpHeldReply(form) {
  show();
  let wasNote = isNote();
  form.addEventListener("input", () => {
    const turnedToReply = wasNote && !isNote();
    wasNote = isNote();
    if (turnedToReply && !isBegun()) release();
  });
  byId("use-held").addEventListener("click", () => {
    if (isNote() && isBegun()) return showKnownProblem("noteUnderWay");
    fields().private.value = "false";
    release();
    fields().text.focus();
  });
  byId("discard-held").addEventListener("click", () => {
    keep(undefined);
    fields().text.focus();
  });
}

/** Says whether the words went into the box. */
export function addToReply(words, { isPublic = true } = {}) {
  if (isNote()) {
    const held = recall(key()) ?? { isPublic: true };
    keep({ words: joined(held.words, words), isPublic: held.isPublic && isPublic });
    return false;
  }
  const { text } = fields();
  text.value = joined(text.value.trimEnd(), words);
  if (!isPublic) byId("not-public").hidden = false;
  text.form.dispatchEvent(new Event("input"));
  return true;
}

function release() {
  const held = recall(key());
  keep(undefined);
  if (!held) return;
  clearProblem();
  addToReply(held.words, held);
}

function keep(held) {
  remember(key(), held);
  show();
}

function show() {
  const words = recall(key())?.words ?? "";
  byId("held-text").textContent = words;
  byId("held-reply").hidden = !words;
}
