/** Messages on their way. Each keeps one id in every retry and every tab, so it is stored once. */

import { refresh } from "./live.js";
import { randomHex, storageKey, unsent } from "./memory.js";
import { Refusal, request } from "./server.js";
import { lastId } from "./thread.js";

const RETRY_MS = 2000;
const UPLOAD_PATIENCE_MS = 600_000;

const list = document.getElementById("pending");
let entries = [];
let isSending = false;
let giveBack;

// All tabs share this list, so each changes only the entry that it is dealing with.
const stored = () => unsent.get() ?? [];
const isStored = (id) => stored().some((entry) => entry.id === id);

/** `onRefused(entry, error)` gets what can never be sent as it is. */
export function startOutbox(onRefused) {
  giveBack = onRefused;
  resumeUnsent();
}

/** `fields` go with it, as they were when it was written. */
export function send(text, files, fields, id = randomHex(12)) {
  if (isStored(id)) return resumeUnsent(); // another tab was first
  const entry = { id, text, fields, names: files.map(({ name }) => name) };
  unsent.set([...stored(), entry]);
  add({ ...entry, files, release: files.length ? holdLock(entry.id) : undefined });
  flush();
}

/** Takes up what another tab left unsent, or this one did before it was closed. */
export async function resumeUnsent() {
  if (!stored().length) return;
  const { held = [] } = (await navigator.locks?.query().catch(() => null)) ?? {};
  for (const entry of stored()) {
    if (entries.some(({ id }) => id === entry.id)) continue;
    // The tab that has its files is still open. What follows waits too, to keep the order.
    if (held.some(({ name }) => name === storageKey(entry.id))) break;
    add({ ...entry, files: [], isResumed: true });
  }
  flush();
}

/** The stored message has come, and takes the place of its stand-in. */
export function settle(id) {
  forget(id);
  const entry = entries.find((each) => each.id === id);
  entry?.element.remove();
  entry?.release?.();
  entries = entries.filter((each) => each !== entry);
}

function add(entry) {
  entry.element = document.getElementById("pending-message").content.firstElementChild.cloneNode(true);
  entry.element.querySelector(".plain").textContent = [entry.text, ...entry.names].join("\n").trim();
  list.append(entry.element);
  entries.push(entry);
}

function forget(id) {
  if (isStored(id)) unsent.set(stored().filter((entry) => entry.id !== id));
}

/** Returns what releases it. The browser does that itself when the tab closes. */
function holdLock(id) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  navigator.locks?.request(storageKey(id), () => released).catch(() => {});
  return release;
}

/** One at a time, which keeps them in the order they were written. */
async function flush() {
  if (isSending) return;
  isSending = true;
  for (let entry; (entry = entries.find(({ isAccepted }) => !isAccepted)); ) await attempt(entry);
  isSending = false;
}

async function attempt(entry) {
  if (entry.isResumed && !isStored(entry.id)) return settle(entry.id); // another tab dealt with it
  try {
    const { id } = await (await post(entry)).json();
    entry.isAccepted = true;
    if (id <= lastId()) settle(entry.id);
    forget(entry.id);
    refresh();
  } catch (error) {
    if (isFinal(error)) {
      // If another tab was refused first, the text is back in the box already.
      const text = isStored(entry.id) ? entry.text : "";
      settle(entry.id);
      giveBack({ ...entry, text }, error);
      if (error.status === 401) refresh(); // which offers to go on without signing in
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

function post({ id, text, files, names, fields = {} }) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  body.set("client_id", id);
  // Files do not outlive a reload. Sent empty, it is confirmed if it had arrived, and refused if not.
  if (files.length === names.length) body.set("text", text);
  for (const file of files) body.append("files", file);
  return request("send", { body, patienceMs: files.length ? UPLOAD_PATIENCE_MS : undefined });
}
