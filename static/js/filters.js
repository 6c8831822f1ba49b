import { byId, on } from "./dom.js";
import { CHOSEN_DAYS } from "./list.js";
import { go } from "./navigation.js";

const PAUSE_IN_TYPING_MS = 300;

const form = byId("filters");
const fields = [...form.elements].filter(({ name }) => name && name !== "view");
const { period, since, until } = form.elements;
let timer;

function apply() {
  clearTimeout(timer);
  const before = new URLSearchParams(location.search);
  const query = new URLSearchParams({ view: before.get("view") || "open" });
  if (period.value !== CHOSEN_DAYS) since.value = until.value = "";
  // A year that is half typed is no date yet.
  if (!since.validity.valid || !until.validity.valid) return;
  for (const { name, value } of fields) if (value.trim()) query.set(name, value.trim());
  // A search takes one step of the history, however many letters it took.
  const replace = before.has("q") && query.has("q") && before.get("q") !== query.get("q");
  go(`${location.pathname}?${query}`, { replace });
}

function showAddress() {
  const query = new URLSearchParams(location.search);
  if (query.get("since") || query.get("until")) query.set("period", query.get("period") || CHOSEN_DAYS);
  for (const field of fields) {
    const value = query.get(field.name) ?? "";
    if (field.value.trim() !== value) field.value = value;
    field.classList.toggle("in-use", Boolean(value));
  }
}

form.addEventListener("input", ({ target }) => {
  clearTimeout(timer);
  timer = setTimeout(apply, target.matches("input") ? PAUSE_IN_TYPING_MS : 0);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  apply();
  byId("search").blur(); // so that J opens the first result
});
byId("clear-filters").addEventListener("click", (event) => {
  event.preventDefault();
  for (const field of fields) field.value = "";
  apply();
});
on("click", ".keep-view summary", (summary) => {
  setTimeout(() => summary.parentElement.querySelector("[name=name]").select());
});
document.addEventListener("address:changed", showAddress);
showAddress();
