// The browser's own notification of a handoff, for operators who ask for it.

import { byId } from "./dom.js";
import { showKnownProblem } from "./problems.js";
import { recall, remember } from "./storage.js";

const button = byId("notify");
const told = new Set();
const isOn = () => window.Notification?.permission === "granted" && recall("notify") === true;

export function notifyOfHandoffs(fragment) {
  for (const link of fragment.querySelectorAll("[data-handoff]")) {
    const tag = link.dataset.handoff;
    if (told.has(tag)) continue;
    told.add(tag);
    if (isOn() && !document.hasFocus()) notify(tag, link);
  }
}

function notify(tag, link) {
  try {
    // The tag keeps several open tabs to one notification.
    new Notification(link.title, { body: link.textContent, tag }).onclick = () => {
      focus();
      document.dispatchEvent(new CustomEvent("address:wanted", { detail: link.getAttribute("href") }));
    };
  } catch {
    button.hidden = true; // phones allow notifications only from a service worker
  }
}

button.hidden = !window.Notification;
button.ariaPressed = isOn();
button.addEventListener("click", async () => {
  const wantsThem = !isOn();
  remember("notify", wantsThem);
  if (wantsThem && (await Notification.requestPermission()) !== "granted") {
    showKnownProblem("notificationsBlocked");
  }
  button.ariaPressed = isOn();
});
