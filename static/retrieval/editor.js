/** The article editor: its preview, its buttons, and a warning before unsaved text is left. */

const PAUSE_MS = 300;

const form = document.getElementById("editor");
const { title, text, csrfmiddlewaretoken: token } = form.elements;
const failed = document.getElementById("preview-failed");
let isUnsaved = "unsaved" in form.dataset;
let pause;
let latest = 0;

async function showPreview() {
  const mine = ++latest;
  const body = new URLSearchParams({ title: title.value, text: text.value });
  const options = { method: "POST", body, headers: { "X-CSRFToken": token.value }, redirect: "manual" };
  const html = await fetch(form.dataset.preview, options)
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  if (mine !== latest) return;
  failed.hidden = html !== null;
  if (html !== null) document.getElementById("preview").innerHTML = html;
}

function format({ start, before = "", after = "" }) {
  if (start) text.selectionStart = text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
  const chosen = text.value.slice(text.selectionStart, text.selectionEnd);
  text.focus();
  // Unlike setting the value, this can be undone.
  document.execCommand("insertText", false, start ? chosen.replace(/^/gm, start) : before + chosen + after);
  if (!chosen) text.selectionStart = text.selectionEnd -= after.length;
}

form.addEventListener("input", () => {
  isUnsaved = true;
  clearTimeout(pause);
  pause = setTimeout(showPreview, PAUSE_MS);
});
form.addEventListener("click", ({ target }) => {
  const button = target.closest(".pane-title button");
  if (button) format(button.dataset);
});
form.addEventListener("submit", (event) => {
  isUnsaved = !navigator.onLine;
  if (navigator.onLine) return;
  event.preventDefault(); // or the browser's error page would take the text's place
  failed.hidden = false;
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
addEventListener("online", showPreview);
document.querySelector("[data-confirm]")?.addEventListener("submit", (event) => {
  if (!confirm(event.target.dataset.confirm)) event.preventDefault();
});
showPreview();
