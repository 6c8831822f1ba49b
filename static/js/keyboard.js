import { pickNone } from "./bulk.js";
import { startWriting } from "./composer.js";
import { byId } from "./dom.js";
import { closeMenu, showHelp } from "./menus.js";
import { isLoading, step } from "./navigation.js";
import { openConversationId } from "./thread.js";

const TAKES_TEXT = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";

const ANYWHERE = { j: () => step(1), k: () => step(-1), "?": showHelp };
const IN_A_THREAD = {
  r: () => startWriting({ isNote: false }),
  n: () => startWriting({ isNote: true }),
  x: () => byId(`pick-${openConversationId()}`)?.click(),
  u: () => byId("mark-unread")?.click(),
  e() {
    const button = byId("resolve");
    if (!button) return;
    button.dataset.movesOn = "";
    button.click();
    delete button.dataset.movesOn;
  },
};

// Someone who has just pressed one of the composer's buttons may well go on typing.
const isWriting = (target) => target.matches(TAKES_TEXT) || target.closest(".composer");

function leave(target) {
  if (closeMenu()) return;
  if (isWriting(target)) target.blur();
  else pickNone();
}

function search() {
  byId("search").focus();
  byId("search").select();
}

function actionFor({ key, target, ctrlKey, metaKey, altKey, repeat }) {
  const letter = key?.toLowerCase();
  if (key === "Escape") return () => leave(target);
  // The browser would press the form's first button: Send, or Assign to the first colleague.
  if (key === "Enter" && target.matches("[type=checkbox], [type=radio]")) return () => {};
  if ((ctrlKey || metaKey) && !altKey && letter === "k") return search;
  // On Brazilian keyboards "?" may take AltGr, which arrives as Ctrl and Alt.
  if ((ctrlKey || metaKey || altKey) && key !== "?") return null;
  if (isWriting(target)) return null;
  // A held E must not resolve one conversation after another.
  const mayAct = openConversationId() && !isLoading() && !repeat;
  return ANYWHERE[letter] ?? (mayAct && IN_A_THREAD[letter]);
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
