import { draft, memory } from "./memory.js";
import { explain } from "./server.js";

const form = document.getElementById("composer");
const { text, files: picker } = form.elements;
const chosen = document.getElementById("chosen");
const problem = form.querySelector(".problem");
const isTouch = matchMedia("(pointer: coarse)");
let files = [];

export function startComposer(onSend) {
  write(text.value || draft.get() || "");
  text.addEventListener("input", () => write(text.value));
  // Every tab shows the same text, so what one has sent is not left in another to be sent again.
  memory.addEventListener("changed", () => show(draft.get() ?? ""));
  text.addEventListener("keydown", sendOnEnter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (text.value.trim() || files.length) submit(onSend);
    text.focus();
  });
  acceptFiles();
}

/** On a phone, focus would cover the conversation with the keyboard. */
export function focusComposer() {
  if (!isTouch.matches) text.focus();
}

export function complain(error) {
  problem.textContent = explain(error);
}

/** Puts a refused message back, ahead of whatever has been typed since. */
export function takeBack(entry, error) {
  write([entry.text, text.value].filter(Boolean).join("\n"));
  choose([...entry.files, ...files]);
  problem.textContent = entry.files.length < entry.names.length ? form.dataset.filesLost : explain(error);
}

function submit(onSend) {
  onSend(text.value.trim(), files);
  problem.textContent = "";
  write("");
  choose([]);
}

function sendOnEnter(event) {
  const breaksLine = event.shiftKey || (isTouch.matches && !event.ctrlKey);
  if (event.key !== "Enter" || event.isComposing || breaksLine) return;
  event.preventDefault();
  form.requestSubmit();
}

function write(value) {
  if (value !== (draft.get() ?? "")) draft.set(value);
  show(value);
}

function show(value) {
  if (text.value !== value) text.value = value;
  text.style.height = "";
  if (value && text.scrollHeight) text.style.height = `${text.scrollHeight}px`;
}

function acceptFiles() {
  document.getElementById("attach").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    attach(picker.files);
    picker.value = "";
  });
  text.addEventListener("paste", (event) => {
    // Spreadsheets and word processors put a picture of the text beside the text.
    const { files: pasted, types } = event.clipboardData;
    if (!pasted.length || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    attach(pasted);
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    attach(event.dataTransfer.files);
  });
}

function attach(added) {
  const all = [...files, ...added];
  const megabytes = all.reduce((sum, { size }) => sum + size, 0) / 2 ** 20;
  const fits = all.length <= form.dataset.maxFiles && megabytes <= form.dataset.maxMegabytes;
  problem.textContent = fits ? "" : form.dataset.tooMany;
  if (fits) choose(all);
  text.focus();
}

function choose(all) {
  files = all;
  chosen.hidden = !files.length;
  chosen.replaceChildren(...files.map(chip));
}

function chip(file) {
  const item = document.getElementById("chosen-file").content.firstElementChild.cloneNode(true);
  item.querySelector("bdi").textContent = file.name;
  const remove = item.querySelector("button");
  remove.ariaLabel += ` ${file.name}`;
  remove.addEventListener("click", () => {
    choose(files.filter((other) => other !== file));
    text.focus();
  });
  return item;
}
