// The files of the message being written: chosen, pasted, dropped or fetched.

import { byId } from "./dom.js";
import { showKnownProblem, showProblem } from "./problems.js";
import { request } from "./requests.js";

// By conversation. Unlike the text, they last only until the page is reloaded.
const waiting = new Map();
const FETCH_TIMEOUT_MS = 120_000;

export function setUpAttachments(form) {
  const input = form.elements.files;
  const list = byId("chosen-files");
  const key = form.dataset.storageKey;
  const chosen = () => waiting.get(key) ?? [];
  const fetching = new Set();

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

  /** One that the server has, such as a saved reply's. Resolves to whether it was added. */
  async function download(url, name) {
    const response = await request(url, { timeoutMs: FETCH_TIMEOUT_MS }).catch(() => null);
    const content = response?.ok && (await response.blob().catch(() => null));
    if (!content) return showKnownProblem("fileMissing");
    const file = new File([content], name);
    const files = [...chosen().filter((each) => each.name !== name || each.size !== file.size), file];
    if (form.isConnected) change(files);
    else waiting.set(key, files);
    return chosen().includes(file);
  }

  function addFrom(url, name) {
    const added = download(url, name).finally(() => fetching.delete(added));
    fetching.add(added);
  }

  // A message waits for its file, and does not go without it.
  form.addEventListener("htmx:confirm", async (event) => {
    if (!fetching.size) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const added = await Promise.all(fetching);
    if (added.every(Boolean) && form.isConnected) (event.detail.triggeringEvent.submitter ?? byId("send")).click();
  });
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
  thread.addEventListener("click", ({ target }) => {
    const { attaches, name } = target.closest("[data-attaches]")?.dataset ?? {};
    if (attaches) addFrom(attaches, name);
  });
  thread.addEventListener("drop", (event) => receive(event, event.dataTransfer));

  keep(chosen());
  return {
    addFrom,
    chosen,
    describe: () => chosen().map(({ name, size, lastModified }) => [name, size, lastModified]),
    forget: (files) => waiting.set(key, chosen().filter((file) => !files.includes(file))),
    show: () => keep(chosen()),
  };
}
