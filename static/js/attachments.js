// The files of the message being written: chosen, pasted or dropped.

import { byId } from "./dom.js";
import { showProblem } from "./problems.js";

// By conversation. Unlike the text, they last only until the page is reloaded.
const waiting = new Map();

export function setUpAttachments(form) {
  const input = form.elements.files;
  const list = byId("chosen-files");
  const key = form.dataset.storageKey;
  const chosen = () => waiting.get(key) ?? [];

  function keep(files) {
    waiting.set(key, files);
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    list.replaceChildren(...files.map(chip));
  }

  function change(files) {
    const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20;
    const fits = files.length <= list.dataset.maxFiles && megabytes <= list.dataset.maxMegabytes;
    if (!fits) showProblem(list.dataset.tooMuch);
    keep(fits ? files : chosen());
    form.dispatchEvent(new Event("input"));
  }

  function chip(file) {
    const item = byId("chosen-file").content.cloneNode(true);
    item.querySelector("bdi").textContent = file.name;
    item.querySelector("button").addEventListener("click", () => {
      change(chosen().filter((each) => each !== file));
      form.elements.text.focus();
    });
    return item;
  }

  function receive(event, { files }) {
    if (!files.length) return;
    event.preventDefault();
    change([...chosen(), ...files]);
  }

  input.addEventListener("change", (event) => receive(event, input));
  form.addEventListener("paste", (event) => {
    // A spreadsheet puts both its cells and a picture of them on the clipboard.
    if (!event.clipboardData.types.includes("text/html") || !event.clipboardData.getData("text")) {
      receive(event, event.clipboardData);
    }
  });
  const thread = form.closest(".thread");
  thread.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  thread.addEventListener("drop", (event) => receive(event, event.dataTransfer));

  keep(chosen());
  return {
    chosen,
    describe: () => chosen().map(({ name, size, lastModified }) => [name, size, lastModified]),
    forget: (files) => waiting.set(key, chosen().filter((file) => !files.includes(file))),
    show: () => keep(chosen()),
  };
}
