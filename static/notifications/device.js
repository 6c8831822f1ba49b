// The switch for alerts on this device. They come as Web Push or, failing that, from the open
// page, and never from both.

import "../js/double_click.js";
import { byId } from "../js/dom.js";
import { request } from "../js/requests.js";
import { recall, remember } from "../js/storage.js";
import { subscribe, unsubscribe, worker } from "./push.js";

const LONGEST_WAIT_MS = 10_000;

const { dataset } = byId("device");
const button = byId("notify");
const isOn = () => window.Notification?.permission === "granted" && recall("notify") === true;

/** Alerts of the notifications that came after that one, unless a push will. */
export function alertSoon(after) {
  setTimeout(() => alertFromPage(after).catch(() => {}), Number(dataset.delay));
}

async function alertFromPage(after) {
  if (!isOn() || recall("hasPush")) return;
  const { alert } = await (await request(`${dataset.alert}?after=${after}`)).json();
  // Tabs share what was last told, so that only one of them tells it.
  if (!alert || alert.id === recall("alerted")) return;
  remember("alerted", alert.id);
  if (document.hasFocus()) return;
  const options = { body: alert.body, tag: alert.tag, icon: dataset.icon, data: alert, renotify: true };
  try {
    new Notification(alert.title, options).onclick = () => {
      focus();
      follow(alert);
    };
  } catch {
    await (await worker).showNotification(alert.title, options); // the only way on a phone
  }
}

/** Those of one conversation or, with none given, all. */
export async function dismissAlerts(conversationId) {
  const filter = conversationId ? { tag: `conversation-${conversationId}` } : {};
  for (const shown of (await (await worker)?.getNotifications?.(filter)) ?? []) shown.close();
}

const follow = (alert) => document.dispatchEvent(new CustomEvent("alert:followed", { detail: alert }));

function state() {
  if (!window.Notification || !isSecureContext) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  if (!isOn()) return "off";
  return recall("hasPush") === false ? "page" : "push";
}

function show() {
  button.ariaPressed = isOn();
  button.disabled = state() === "unsupported";
  const line = byId("device-state");
  // Until the browser has answered, nobody knows which of the two it will be.
  line.textContent = isOn() && recall("hasPush") === undefined ? "…" : line.dataset[state()];
}

async function followSwitch() {
  show();
  if (!isOn()) return;
  // A browser that cannot reach its push service may never answer.
  const giveUp = setTimeout(() => notePush(false), LONGEST_WAIT_MS);
  notePush(await subscribe());
  clearTimeout(giveUp);
}

function notePush(hasPush) {
  remember("hasPush", hasPush);
  show();
}

button.addEventListener("click", async () => {
  const wantsThem = !isOn();
  remember("notify", wantsThem);
  remember("hasPush", undefined);
  show();
  await (wantsThem ? Notification.requestPermission() : unsubscribe());
  followSwitch();
});
addEventListener("storage", show);
if (navigator.serviceWorker) navigator.serviceWorker.onmessage = ({ data }) => follow(data);
// At each load, since a subscription ends with its login.
followSwitch();
