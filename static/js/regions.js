// A region is an element with `data-region` whose content the server can send again.

import { byId } from "./dom.js";
import { isGone, request } from "./requests.js";

const PAUSE_MS = 250;
const RETRY_MS = 3000;
const LONGEST_PRESS_MS = 1000;

const lastSent = new WeakMap();
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let pressedAt = 0;
addEventListener("pointerdown", () => (pressedAt = Date.now()), true);
addEventListener("pointerup", () => (pressedAt = 0), true);

/** Runs `job` one at a time. Any number of calls during a run cause a single further run. */
export function coalesced(job) {
  let isWanted = false;
  let isRunning = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      try {
        await job();
        await sleep(PAUSE_MS);
      } catch {
        isWanted = true;
        await sleep(RETRY_MS);
      }
    }
    isRunning = false;
  };
}

/** Resolves to the parsed fragment, or to null if there is no such thing any more. */
export async function fetchFragment(url, options) {
  const response = await request(url, options);
  if (isGone(response)) return null;
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return parseFragment(await response.text());
}

export async function parseFragment(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  // Replacing an element between press and release would swallow the click.
  while (Date.now() - pressedAt < LONGEST_PRESS_MS) await sleep(50);
  return template.content;
}

export function rememberRegions(root) {
  root.querySelectorAll("[data-region]").forEach(rememberRegion);
}

export function rememberRegion(region) {
  lastSent.set(region, region.innerHTML);
}

/** Leaves unchanged regions alone, and so what is selected, unfolded or typed in them. */
export function patchRegions(fragment) {
  for (const { id, innerHTML } of fragment.querySelectorAll("[data-region]")) {
    const region = byId(id);
    if (!region || lastSent.get(region) === innerHTML) continue;
    lastSent.set(region, innerHTML);
    region.dispatchEvent(new Event("region:replacing"));
    keepingFocus(() => keepingMenuOpen(region, () => (region.innerHTML = innerHTML)));
    htmx.process(region);
  }
}

function keepingMenuOpen(region, change) {
  const opener = region.querySelector(".menu[open] > summary[id]");
  const fields = region.querySelectorAll(".menu[open] :is(input, select, textarea)[id]");
  change();
  if (opener) byId(opener.id)?.parentElement.setAttribute("open", "");
  // The field itself, since a time that is half typed has no value to copy.
  for (const field of fields) byId(field.id)?.replaceWith(field);
}

/** For changes that replace or move the focused element. */
export function keepingFocus(change) {
  const { id } = document.activeElement ?? {};
  change();
  if (id && document.activeElement?.id !== id) byId(id)?.focus({ preventScroll: true });
}
