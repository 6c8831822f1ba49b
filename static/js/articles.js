// The articles beside a conversation: searching, reading, and putting a part in the reply.

import { byId, on } from "./dom.js";
import { addToReply, isBegun } from "./held_reply.js";
import { request } from "./requests.js";

const PAUSE_MS = 250;
const coversThread = matchMedia("(width < 80rem)");

let pause;
let latest = 0;

async function load(url) {
  const [mine, panel, body] = [++latest, byId("articles"), byId("articles-body")];
  const html = await request(url)
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  if (mine !== latest) return;
  if (html === null) {
    const failure = { className: "hint", role: "alert", textContent: panel.dataset.failed };
    return body.replaceChildren(Object.assign(document.createElement("p"), failure));
  }
  body.innerHTML = html;
  body.scrollTop = 0;
  body.querySelectorAll(".article > :not(h2, h3, h4, h5, h6, hr)").forEach(offerBlock);
}

function search() {
  clearTimeout(pause);
  const panel = byId("articles");
  if (panel) load(`${panel.dataset.url}?${new URLSearchParams({ words: byId("article-words").value })}`);
}

function offerBlock(block) {
  const label = byId("articles").dataset.insert;
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "button",
    textContent: "+",
    title: label,
    ariaLabel: label,
  });
  button.dataset.inserts = asReply(block);
  const row = Object.assign(document.createElement("div"), { className: "block" });
  block.replaceWith(row);
  row.append(block, button);
}

/** Its words, with what a reply would otherwise lose: the addresses of links, and a list's marks. */
function asReply(block) {
  const copy = block.cloneNode(true);
  for (const link of copy.querySelectorAll("a[href]")) {
    if (!link.href.includes(link.textContent)) link.append(` (${link.href})`);
  }
  for (const item of copy.querySelectorAll("li")) {
    const list = item.parentElement;
    item.prepend(list.matches("ol") ? `${list.start + [...list.children].indexOf(item)}. ` : "- ");
  }
  for (const row of copy.querySelectorAll("tr")) {
    row.replaceWith([...row.cells].map((cell) => cell.textContent).join(" · "));
  }
  return copy.textContent.replace(/\n\s*\n/g, "\n").trim();
}

function showArticles(isShown) {
  byId("articles").hidden = !isShown;
  byId("open-articles").ariaExpanded = isShown;
}

function toggle() {
  const opens = byId("articles").hidden;
  showArticles(opens);
  byId(opens ? "article-words" : "open-articles").focus();
  if (opens && !byId("articles-body").childElementCount) search();
}

on("click", "[data-toggles-articles]", toggle);
on("click", "[data-toggles-panel]", () => showArticles(false));
on("click", "#articles [data-back]", () => {
  byId("article-words").focus();
  search();
});
on("click", "[data-reads]", (button) => {
  showArticles(true);
  byId("articles-body").focus();
  load(button.dataset.reads);
});
on("click", "[data-inserts]", (button) => {
  const { text, private: mode } = byId("reply-form").elements;
  if (!isBegun() && !document.querySelector(".replaces-reply")) mode.value = "false";
  if (coversThread.matches) showArticles(false);
  const isPublic = !button.closest("[data-not-public]");
  if (addToReply(button.dataset.inserts, { isPublic })) text.focus();
});
on("input", "#reply-text", () => document.querySelector(".nearest")?.remove());
on("input", "#article-words", () => {
  clearTimeout(pause);
  pause = setTimeout(search, PAUSE_MS);
});
// Ahead of the inbox's shortcuts: a letter pressed while reading must not resolve the conversation.
addEventListener(
  "keydown",
  (event) => {
    if (!event.target.closest?.("#articles") || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    if (event.key === "Escape") toggle();
    if (event.key === "Enter" && event.target.id === "article-words") search();
  },
  { capture: true },
);
