// Typing @ at the start of a word in a note offers colleagues.

import { byId } from "../js/dom.js";
import { isNote } from "../js/held_reply.js";
import { setUpPicker } from "../js/saved_replies.js";

// Names have spaces, so it runs on past them. The list closes when nobody's name fits.
const TYPED = /(?<=^|[\s(])@(?! )([^@\n]{0,40})$/u;

export function setUpMentions() {
  const box = byId("reply-text");
  if (box) setUpPicker(box, byId("mentions"), (text) => isNote() && text.match(TYPED));
}
