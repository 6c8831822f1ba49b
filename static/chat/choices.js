/** The buttons under the AI's choices. Only those of the offer that is still open can be pressed. */

import { focusComposer } from "./composer.js";
import { draft } from "./memory.js";
import { lastId } from "./thread.js";

const list = document.getElementById("messages");
const pending = document.getElementById("pending");
let open = null;

export function startChoices(onPick) {
  list.addEventListener("click", ({ target }) => {
    const button = target.closest(".offer button");
    if (!button || button.matches(":disabled")) return;
    // A disabled button drops the focus. In the box, a second Enter would send half-typed text.
    document.getElementById("scroller").focus({ preventScroll: true });
    if (!draft.get()) focusComposer();
    // Every tab gives a pick the same id, so the server keeps only the first.
    onPick(button.value, [], `pick-${open}`);
    showButtons();
  });
  new MutationObserver(showButtons).observe(pending, { childList: true });
}

export function followOffer(messageId) {
  open = messageId;
  showButtons();
}

function showButtons() {
  const isOpen = open === lastId() && !pending.childElementCount;
  for (const offer of list.querySelectorAll(".offer")) {
    offer.disabled = !isOpen || offer.closest(".message").dataset.id !== String(open);
  }
}
