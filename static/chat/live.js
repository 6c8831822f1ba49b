/** Keeps the page current: a socket says when to look, and a timer covers for the socket. */

import { credential } from "./memory.js";
import { openSocket, Refusal } from "./server.js";
import { showEnded } from "./session.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;
// An event can be lost, and a dead socket can look alive for minutes.
const IDLE_MS = 30_000;
const PAUSE_MS = 200;

let catchUp;
let socket;
let listeningTo;
let timer;
let retryMs = FIRST_RETRY_MS;
let isRunning = false;
let isStale = false;

/** `fetchNews` resolves to the id of the visitor's conversation, if they have one. */
export function stayCurrent(fetchNews) {
  catchUp = fetchNews;
  addEventListener("offline", () => show("offline"));
  addEventListener("online", refresh);
  addEventListener("storage", ({ key }) => key?.endsWith(".token") && refresh());
  document.addEventListener("visibilitychange", refresh);
  refresh();
}

/** However often it is called, one request is in flight and one more follows it. */
export async function refresh() {
  isStale = true;
  if (isRunning || !credential()) return;
  isRunning = true;
  while (isStale) {
    isStale = false;
    clearTimeout(timer);
    await look();
    if (isStale) await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
  isRunning = false;
}

async function look() {
  try {
    const conversation = await catchUp();
    // After an erasure the visitor is a new contact, whom the old socket hears nothing of.
    if (conversation !== listeningTo) hangUp();
    listeningTo = conversation;
    if (conversation) socket ??= connect();
    if (!conversation || socket.readyState === WebSocket.OPEN) show(null);
    lookIn(IDLE_MS);
  } catch (error) {
    const isOff = error instanceof Refusal && error.status === 404;
    const hasEnded = error instanceof Refusal && error.status === 401;
    if (hasEnded) showEnded(error);
    show(hasEnded ? null : isOff ? "closed" : "offline");
    lookIn(isOff || hasEnded ? IDLE_MS : error.retryMs || nextRetry());
  }
}

function connect() {
  const opening = openSocket();
  opening.onmessage = refresh;
  opening.onopen = () => {
    retryMs = FIRST_RETRY_MS;
    document.body.dataset.live = true;
    refresh();
  };
  opening.onclose = () => {
    socket = null;
    document.body.dataset.live = false;
    show("offline");
    setTimeout(refresh, nextRetry());
  };
  return opening;
}

function hangUp() {
  if (!socket) return;
  socket.onclose = null;
  socket.close();
  socket = null;
}

function lookIn(ms) {
  timer = setTimeout(refresh, ms);
}

function nextRetry() {
  // Spread out, so that a restarted server is not met by everybody at once.
  const ms = retryMs * (0.75 + Math.random() / 4);
  retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  return ms;
}

function show(notice) {
  for (const id of ["offline", "closed"]) document.getElementById(id).hidden = id !== notice;
}
