/** The "Talk to a person" button, if the organization has it. */

import { focusComposer } from "./composer.js";
import { lastId } from "./thread.js";

const button = document.getElementById("person");
const pending = document.getElementById("pending");
let isAsking = false;

export function startPersonButton(onPress) {
  button?.addEventListener("click", () => {
    isAsking = button.hidden = true;
    // Every tab gives it the same id, so the server keeps only the first.
    onPress(button.value, [], `person-${lastId()}`, { wants_person: true });
    focusComposer();
  });
}

export function offerPerson(isOffered) {
  isAsking &&= pending.childElementCount > 0;
  if (button) button.hidden = !isOffered || isAsking;
}
