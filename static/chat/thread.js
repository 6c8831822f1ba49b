/** The messages that the server has. They grow at either end, and one is redrawn if it changes. */

import { watchPictures } from "./files.js";
import { keepingPlace, pointToNews } from "./scrolling.js";
import { request } from "./server.js";

const list = document.getElementById("messages");
const older = document.getElementById("older");
const shown = [];

export const lastId = () => shown.at(-1)?.id ?? 0;
export const repliesAfter = (id) => shown.filter((m) => m.id > id && m.author !== "customer").length;

/** Fetches what came since the last message shown. Resolves to how the conversation stands. */
export async function fetchNewer(onMessage) {
  const isFirst = !shown.length;
  const page = await (await request("messages", { query: isFirst ? {} : { after: lastId() } })).json();
  if (isFirst || !page.conversation) {
    older.hidden = !page.more;
    shown.length = 0;
    list.replaceChildren();
  }
  // A screen reader should announce a reply, and not read the whole history out.
  list.ariaLive = isFirst ? "off" : "polite";
  list.append(...page.messages.map(build));
  shown.push(...page.messages);
  page.messages.forEach(onMessage);
  page.changed.forEach(redraw);
  if (page.messages.some(({ author }) => author !== "customer")) pointToNews();
  return page.more && !isFirst ? fetchNewer(onMessage) : page;
}

async function fetchOlder() {
  const first = shown[0];
  const page = await (await request("messages", { query: { before: first.id } })).json();
  if (shown[0] !== first) return; // a second click
  list.ariaLive = "off";
  keepingPlace(() => {
    list.prepend(...page.messages.map(build));
    older.hidden = !page.more;
  });
  shown.unshift(...page.messages);
  if (older.hidden) document.getElementById("scroller").focus({ preventScroll: true });
}

function redraw(message) {
  const drawn = shown.find(({ id }) => id === message.id);
  if (!drawn || drawn.html === message.html) return;
  drawn.html = message.html;
  list.querySelector(`[data-id="${message.id}"]`).replaceWith(build(message));
}

function build({ html }) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  const message = document.adoptNode(holder.content.firstElementChild);
  const time = message.querySelector("time");
  time.textContent = localTime(new Date(time.dateTime));
  watchPictures(message);
  return message;
}

function localTime(moment) {
  const now = new Date();
  const parts = { hour: "numeric", minute: "2-digit" };
  if (moment.toDateString() !== now.toDateString()) Object.assign(parts, { day: "numeric", month: "short" });
  if (moment.getFullYear() !== now.getFullYear()) parts.year = "numeric";
  // The browser's own variant of the page's language, so that en-GB gets its 24 hours.
  const { lang } = document.documentElement;
  const variant = navigator.languages.find((code) => code.slice(0, 2) === lang.slice(0, 2));
  return moment.toLocaleString(variant ?? lang, parts);
}

export function offerOlder(onError) {
  older.addEventListener("click", () => fetchOlder().catch(onError));
}
