// The operator's edit of the AI's draft, which outlives the draft unless it was sent.

import { byId } from "./dom.js";
import { addToReply, isNote } from "./held_reply.js";
import { clearProblem, showKnownProblem } from "./problems.js";
import { onSend, without } from "./sending.js";
import { recall, remember } from "./storage.js";

let key;
// The draft's id and the edited text.
let edit;
// The id of a draft whose sending got no answer, so that it may have arrived or not.
let unconfirmed;

const words = (text) => text.trim().split(/\s+/).join(" ");

function keep(next) {
  edit = next;
  remember(key, edit);
}

export function setUpDraft(form, reply) {
  const fields = form.elements;
  const ownKey = (key = `${reply.dataset.storageKey}:draft`);
  edit = recall(key);
  followDraft();

  form.addEventListener("input", () => {
    const { value, defaultValue } = fields.text;
    keep(value && value !== defaultValue ? [fields.draft_id.value, value] : undefined);
  });
  onSend(form, () => {
    const sent = fields.text.value;
    unconfirmed = fields.draft_id.value;
    return () => {
      unconfirmed = undefined;
      if (!form.isConnected) return recall(ownKey)?.[1] === sent && remember(ownKey);
      form.querySelector(".draft")?.remove();
      reply.elements.text.focus();
      if (edit) closeEdit(sent);
    };
  });
  byId("draft").addEventListener("region:replacing", () => {
    if (!edit || document.activeElement !== fields.text) return;
    // The next letters typed must not be shortcuts, nor go into a note or another draft.
    fields.text.blur();
    queueMicrotask(() => {
      const isSameDraft = edit?.[0] === fields.draft_id?.value;
      if (edit && isSameDraft) fields.text.focus();
      else if (isNote() && !byId("held-reply").hidden) byId("held-text").focus();
      else reply.elements.text.focus();
    });
  });
}

/** Call it when the thread is up to date, since its messages say what became of a draft. */
export function followDraft() {
  const fields = byId("draft-form").elements;
  if (unconfirmed && sentText(unconfirmed) !== undefined) {
    unconfirmed = undefined;
    clearProblem(); // it did go through
  }
  if (!edit) return;
  const [draftId, edited] = edit;
  if (draftId !== fields.draft_id?.value) closeEdit(sentText(draftId));
  else if (fields.text.value !== edited) fields.text.value = edited;
}

/** The draft is gone. `sent` is the text that it went out with, if it did. */
function closeEdit(sent) {
  const [, edited] = edit;
  keep(undefined);
  if (sent === undefined) {
    showKnownProblem(addToReply(edited) ? "draftReplaced" : "draftHeld");
  } else if (words(sent) !== words(edited)) {
    addToReply(without(sent.trim(), edited.trim()));
    showKnownProblem("draftAlreadySent");
  }
}

function sentText(draftId) {
  const externalId = byId("draft-form").dataset.sentPrefix + draftId;
  return byId("messages").querySelector(`[data-external-id="${externalId}"]`)?.dataset.text;
}
