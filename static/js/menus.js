// What opens and closes: menus, the side panel and the list of shortcuts.

import { byId, on } from "./dom.js";
import { recall, remember } from "./storage.js";

const hasRoom = matchMedia("(min-width: 80rem)");
const isWide = matchMedia("(min-width: 84rem)");

export function closeMenu() {
  const menu = document.querySelector(".menu[open]");
  if (!menu) return false;
  menu.open = false;
  if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
  return true;
}

export const showHelp = () => byId("help").showModal();

function showPanel(isShown) {
  document.body.classList.toggle("with-panel", isShown);
}

// Without room it covers the thread, so each conversation starts with it closed.
const resetPanel = () => showPanel(hasRoom.matches && (recall("panel") ?? isWide.matches));

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".menu") || target.closest(".menu > div :is(a, button:not(#transfer))")) closeMenu();
});
on("click", "[data-toggles-panel]", () => {
  const isShown = !document.body.classList.contains("with-panel");
  if (hasRoom.matches) remember("panel", isShown);
  showPanel(isShown);
});
byId("show-help").addEventListener("click", showHelp);
hasRoom.addEventListener("change", resetPanel);
document.addEventListener("pane:changed", resetPanel);
resetPanel();
