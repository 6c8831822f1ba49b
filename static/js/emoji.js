import { byId } from "./dom.js";
import { showKnownProblem } from "./problems.js";
import { fetchFragment } from "./regions.js";

const COLUMNS = 8;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

export function setUpEmoji(box) {
  const [opener, popup] = [byId("open-emoji"), byId("emoji")];
  const [search, grid] = popup.children;
  let latest;

  function show(isShown) {
    popup.hidden = !isShown;
    opener.ariaExpanded = isShown;
  }

  async function find() {
    const url = `${popup.dataset.url}?${new URLSearchParams({ typed: search.value })}`;
    const asked = (latest = fetchFragment(url).catch(() => null));
    const found = await asked;
    if (asked !== latest) return;
    if (found) grid.replaceChildren(found);
    else showKnownProblem("failed");
  }

  function insert(button) {
    if (!button || popup.hidden) return;
    box.setRangeText(button.textContent, box.selectionStart, box.selectionEnd, "end");
    box.form.dispatchEvent(new Event("input"));
    leave();
  }

  function leave() {
    show(false);
    box.focus();
  }

  function actionFor({ key, target }) {
    const buttons = [...grid.querySelectorAll("button")];
    if (key === "Escape") return leave;
    if (target !== search) return STEPS[key] && (() => (buttons[buttons.indexOf(target) + STEPS[key]] ?? search).focus());
    if (key === "ArrowDown") return () => buttons[0]?.focus();
    return key === "Enter" && (() => latest.then(() => insert(grid.querySelector("button"))));
  }

  opener.addEventListener("click", () => {
    if (!popup.hidden) return leave();
    show(true);
    search.value = "";
    find();
    if (matchMedia("(pointer: fine)").matches) search.focus(); // a phone's keyboard would cover it
  });
  search.addEventListener("input", find);
  grid.addEventListener("click", ({ target }) => insert(target.closest("button")));
  popup.addEventListener("keydown", (event) => {
    const action = !event.isComposing && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  for (const type of ["pointerdown", "focusin"]) {
    byId("thread").addEventListener(type, ({ target }) => target.closest("#emoji, #open-emoji") || show(false));
  }
}
