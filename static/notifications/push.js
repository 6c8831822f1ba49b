// This browser's service worker and its Web Push subscription.

import { byId } from "../js/dom.js";
import { request } from "../js/requests.js";

const { dataset } = byId("device");
const key = Uint8Array.from(atob(dataset.key.replace(/-/g, "+").replace(/_/g, "/")), (c) => c.charCodeAt(0));

/** Resolves to undefined where there is none, as on plain HTTP. */
export const worker = navigator.serviceWorker
  ?.register(dataset.worker)
  .then(activated)
  .catch(() => undefined);

const activatedOnce = (starting) =>
  new Promise((resolve) => {
    starting.addEventListener("statechange", () => /activated|redundant/.test(starting.state) && resolve());
  });

async function activated(registration) {
  if (!registration.active) await activatedOnce(registration.installing ?? registration.waiting);
  return registration;
}

// Tabs share one subscription, so they take turns at it.
const alone = (job) => navigator.locks?.request("push", job) ?? job();

async function tellServer(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  return request(dataset.subscribe, { fields: { endpoint, ...keys } });
}

/** Says whether pushes will come. */
export const subscribe = () =>
  alone(async () => {
    const manager = (await worker)?.pushManager;
    if (!manager) return false;
    const present = await manager.getSubscription();
    if (present && String(new Uint8Array(present.options.applicationServerKey)) === String(key)) {
      // One that the server had dropped (201) may be dead, or from another person's login.
      const response = await tellServer(present).catch(() => null);
      if (response?.status !== 201) return response?.status !== 400;
    }
    await present?.unsubscribe();
    const fresh = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
    return (await tellServer(fresh)).ok;
  }).catch(() => false);

export const unsubscribe = () =>
  alone(async () => {
    const present = await (await worker)?.pushManager?.getSubscription();
    await Promise.all([present?.unsubscribe(), request(dataset.unsubscribe, { fields: {} })]);
  }).catch(() => {});
