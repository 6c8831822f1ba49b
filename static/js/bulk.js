import { byId, on } from "./dom.js";

const all = byId("pick-all");
const boxes = () => [...document.querySelectorAll(".item:not(.left) .pick input")];
let lastPicked;

function showCount() {
  // What has left the list is not changed along with what is still in it.
  for (const box of document.querySelectorAll(".item.left .pick input")) box.checked = false;
  // What the customer had written when the row was ticked. Anything later is not closed over.
  for (const box of boxes()) {
    if (box.checked) box.dataset.seen ??= box.closest(".item").dataset.asked;
    else delete box.dataset.seen;
  }
  const count = boxes().filter(({ checked }) => checked).length;
  byId("picked").value = count;
  all.checked = count > 0 && count >= Math.min(boxes().length, all.dataset.limit);
  all.indeterminate = count > 0 && !all.checked;
}

export function pickNone() {
  for (const box of boxes()) box.checked = false;
  showCount();
}

on("click", ".pick input", (box, { shiftKey }) => {
  const ends = [box, lastPicked].map((each) => boxes().indexOf(each));
  if (shiftKey && !ends.includes(-1)) {
    const between = boxes().slice(Math.min(...ends), Math.max(...ends) + 1);
    for (const each of between) each.checked = box.checked;
  }
  lastPicked = box;
  showCount();
});
all.addEventListener("change", () => {
  boxes().forEach((box, index) => (box.checked = all.checked && index < all.dataset.limit));
  showCount();
});
byId("bulk").addEventListener("htmx:configRequest", ({ detail: { parameters } }) => {
  for (const { checked, value, dataset } of boxes()) {
    if (checked) parameters[`${value}-seen`] = dataset.seen;
  }
});
byId("bulk").addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && pickNone());
document.addEventListener("rows:changed", showCount);
