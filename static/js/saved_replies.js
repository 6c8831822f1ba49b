// Typing / at the start of a word offers the saved replies.

import { byId } from "./dom.js";
import { fetchFragment } from "./regions.js";

const TYPED = /(?<=^|\s)\/([\p{L}\p{N}_-]*)$/u;

export const setUpSavedReplies = (box) => setUpPicker(box, byId("saved-replies"), (text) => text.match(TYPED));

/** `find` is given the text before the caret, and finds what an option would replace. */
export function setUpPicker(box, popup, find) {
  const options = () => [...popup.querySelectorAll("[role=option]")];
  const typed = () => find(box.value.slice(0, box.selectionStart));
  let latest = 0;

  async function offer() {
    const match = typed();
    if (!match) return close();
    const thisOffer = ++latest;
    const url = `${popup.dataset.url}?${new URLSearchParams({ typed: match[1] })}`;
    const fragment = await fetchFragment(url).catch(() => null);
    if (thisOffer !== latest) return;
    if (!fragment?.childElementCount) return close();
    popup.replaceChildren(fragment);
    popup.hidden = false;
    if (options().length) highlight(options()[0]);
  }

  function close() {
    latest++;
    popup.hidden = true;
    popup.replaceChildren();
    box.removeAttribute("aria-controls");
    box.removeAttribute("aria-activedescendant");
  }

  function highlight(option) {
    for (const each of options()) each.ariaSelected = each === option;
    box.setAttribute("aria-controls", option.parentElement.id);
    box.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  function insert(option) {
    const match = typed();
    if (match) box.setRangeText(option.dataset.text, match.index, box.selectionStart, "end");
    close();
    box.form.dispatchEvent(new Event("input"));
  }

  box.addEventListener("input", offer);
  box.addEventListener("blur", close);
  box.addEventListener("keydown", (event) => {
    if (popup.hidden || event.isComposing) return;
    const all = options();
    const at = all.findIndex(({ ariaSelected }) => ariaSelected === "true");
    const keys = all.length && {
      ArrowDown: () => highlight(all[(at + 1) % all.length]),
      ArrowUp: () => highlight(all.at(at - 1)),
      Enter: () => insert(all[at]),
      Tab: () => insert(all[at]),
    };
    const action = event.key === "Escape" ? close : keys[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // Ctrl+Enter must not send the bare "/word"
    action();
  });
  popup.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  popup.addEventListener("click", ({ target }) => {
    const option = target.closest("[role=option]");
    if (option) insert(option);
  });
}
