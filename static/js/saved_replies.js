// Typing / at the start of a word offers the saved replies.

import { byId } from "./dom.js";
import { fetchFragment } from "./regions.js";

const TYPED = /(?<=^|\s)\/([\p{L}\p{N}_-]*)$/u;

export function setUpSavedReplies(box, files) {
  // What the saved replies in the box left to be filled in.
  let blanks = [];

  /** Selects the next one, so that typing replaces it, and says whether there was one. */
  function selectBlank(from) {
    const places = blanks.map((blank) => [box.value.indexOf(blank, from), blank.length]);
    const [start, length] = places.filter(([at]) => at >= 0).sort(([a], [b]) => a - b)[0] ?? [];
    if (length) box.setSelectionRange(start, start + length);
    return Boolean(length);
  }

  setUpPicker(box, byId("saved-replies"), (text) => text.match(TYPED), {
    holdsEnter: true,
    onInsert({ dataset }, start) {
      blanks = [...new Set([...blanks, ...JSON.parse(dataset.blanks)])];
      selectBlank(start);
      if (dataset.file) files.addFrom(dataset.file, dataset.name);
    },
  });
  box.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.shiftKey) return;
    const isOnBlank = blanks.includes(box.value.slice(box.selectionStart, box.selectionEnd));
    // One Enter too many would put a line break in the blank's place.
    if (event.key === "Enter" ? isOnBlank : event.key === "Tab" && selectBlank(box.selectionEnd)) {
      event.preventDefault();
    }
  });
  box.form.addEventListener("htmx:responseError", () => selectBlank(0));
}

/**
 * `find` is given the text before the caret, and finds what an option would replace. With
 * `holdsEnter`, an Enter that comes before the options do picks the first, and sends nothing.
 */
export function setUpPicker(box, popup, find, { holdsEnter, onInsert } = {}) {
  const options = () => [...popup.querySelectorAll("[role=option]")];
  const typed = () => find(box.value.slice(0, box.selectionStart));
  let latest = 0;
  let isAsking = false;
  let picksFirst = false;

  async function offer() {
    const match = typed();
    if (!match) return close();
    const thisOffer = ++latest;
    [isAsking, picksFirst] = [true, false];
    const url = `${popup.dataset.url}?${new URLSearchParams({ typed: match[1] })}`;
    const fragment = await fetchFragment(url).catch(() => null);
    if (thisOffer !== latest) return;
    isAsking = false;
    if (!fragment?.childElementCount) return close();
    popup.replaceChildren(fragment);
    popup.hidden = false;
    if (options().length) (picksFirst ? insert : highlight)(options()[0]);
  }

  function close() {
    latest++;
    isAsking = false;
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
    if (match) onInsert?.(option, match.index);
    box.form.dispatchEvent(new Event("input"));
  }

  box.addEventListener("input", offer);
  box.addEventListener("blur", close);
  box.addEventListener("keydown", (event) => {
    if (holdsEnter && isAsking && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      picksFirst = true;
      event.preventDefault();
      return event.stopPropagation();
    }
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
