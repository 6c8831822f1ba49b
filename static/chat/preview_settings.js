/** On the settings page: draws the chat again with what has been typed, saved or not. */

const PAUSE_MS = 250;
const USUAL_COLOUR = "#0f766a";

const frame = document.getElementById("chat-preview");
const group = frame.closest("fieldset");
const { chat_color: colour, logo, remove_logo: removesLogo } = frame.closest("form").elements;
let pause;

function redraw() {
  const query = new URLSearchParams();
  for (const field of group.querySelectorAll("[name]:not([type=file])")) {
    query.set(field.name, field.type === "checkbox" && !field.checked ? "" : field.value);
  }
  // Setting `src` would add to the browser's history with each letter.
  frame.contentWindow.location.replace(`${frame.src}?${query}`);
}

function showChosenLogo() {
  const [file] = logo.files;
  const mark = frame.contentDocument.querySelector(".mark");
  if (!file || !mark) return;
  mark.replaceWith(Object.assign(new Image(), { className: "mark", alt: "", src: URL.createObjectURL(file) }));
}

/** A colour input cannot be empty, so it only stands beside the field. */
function addPicker() {
  const picker = Object.assign(document.createElement("input"), { type: "color", className: "colour-picker" });
  const follow = () => {
    const digits = colour.value.trim().replace("#", "").replace(/^(.)(.)(.)$/, "$1$1$2$2$3$3");
    picker.value = /^[0-9a-f]{6}$/i.test(digits) ? `#${digits}` : USUAL_COLOUR;
  };
  picker.ariaLabel = frame.dataset.colourLabel;
  picker.addEventListener("input", () => (colour.value = picker.value));
  colour.addEventListener("input", follow);
  colour.before(picker);
  follow();
}

// An admin of some sites only reads the settings.
if (colour) {
  logo.hasChangeListener = true; // or Unfold looks for its own file widget around it
  addPicker();
  group.addEventListener("input", ({ target }) => {
    if (target === logo) removesLogo.checked = false;
    clearTimeout(pause);
    pause = setTimeout(redraw, PAUSE_MS);
  });
  frame.addEventListener("load", showChosenLogo);
  if (document.querySelector(".errornote, .errorlist, [name=confirmed]")) redraw();
}
