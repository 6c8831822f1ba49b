/** Messages on their way. Each keeps one id through every retry, so the server stores it once. */

import { refresh } from "./live.js";
import { randomHex, unsent } from "./memory.js";
import { Refusal, request } from "./server.js";
import { lastId } from "./thread.js";

const RETRY_MS = 2000;
const UPLOAD_PATIENCE_MS = 600_000;

const list = document.getElementById("pending");
let entries = [];
let isSending = false;
let giveBack;

/** `onRefused(entry, error)` gets what can never be sent as it is. */
export function startOutbox(onRefused) {
  giveBack = onRefused;
  for (const entry of unsent.get() ?? []) add({ ...entry, files: [] });
  flush();
}

export function send(text, files) {
  add({ id: randomHex(12), text, files, names: files.map(({ name }) => name) });
  flush();
}

/** The stored message has come, and takes the place of its stand-in. */
export function settle(id) {
  entries.find((entry) => entry.id === id)?.element.remove();
  entries = entries.filter((entry) => entry.id !== id);
  remember();
}

function add(entry) {
  entry.element = document.getElementById("pending-message").content.firstElementChild.cloneNode(true);
  entry.element.querySelector(".plain").textContent = [entry.text, ...entry.names].join("\n").trim();
  list.append(entry.element);
  entries.push(entry);
  remember();
}

function remember() {
  const waiting = entries.filter(({ isAccepted }) => !isAccepted);
  unsent.set(waiting.map(({ id, text, names }) => ({ id, text, names })));
}

/** One at a time, which keeps them in the order they were written. */
async function flush() {
  if (isSending) return;
  isSending = true;
  for (let entry; (entry = entries.find(({ isAccepted }) => !isAccepted)); ) await attempt(entry);
  isSending = false;
}

async function attempt(entry) {
  try {
    const { id } = await (await post(entry)).json();
    entry.isAccepted = true;
    if (id <= lastId()) settle(entry.id);
    remember();
    refresh();
  } catch (error) {
    if (isFinal(error)) {
      settle(entry.id);
      giveBack(entry, error);
      return;
    }
    // A file that was moved or changed on disk fails like a bad link, but would do so for ever.
    await Promise.all(entry.files.map((file) => file.slice(0, 1).arrayBuffer())).catch(() => (entry.files = []));
    const progress = entry.element.querySelector(".progress");
    progress.textContent = progress.dataset.delayed;
    await new Promise((resume) => setTimeout(resume, error.retryMs || RETRY_MS));
  }
}

// A long wait, as for an hour's uploads, would hold up every message behind this one.
const isFinal = (error) =>
  error instanceof Refusal && error.status < 500 && !(error.status === 429 && error.retryMs <= 60_000);

function post({ id, text, files, names }) {
  const body = new FormData();
  body.set("client_id", id);
  // Files do not outlive a reload. Sent empty, it is confirmed if it had arrived, and refused if not.
  if (files.length === names.length) body.set("text", text);
  for (const file of files) body.append("files", file);
  return request("send", { body, patienceMs: files.length ? UPLOAD_PATIENCE_MS : undefined });
}
