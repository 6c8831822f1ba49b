import { byId } from "./dom.js";
import { addToReply, isBegun } from "./held_reply.js";
import { clearProblem, showKnownProblem, showProblem } from "./problems.js";
import { request } from "./requests.js";

// A generative model gets two attempts.
const TIMEOUT_MS = 120_000;

export function setUpSuggestions(form) {
  const button = byId("suggest");

  async function suggest() {
    const response = await request(button.dataset.url, { fields: {}, timeoutMs: TIMEOUT_MS });
    const body = await response.text();
    if (!form.isConnected) return;
    if (response.ok) show(body);
    else if (response.headers.get("Content-Type").startsWith("text/plain")) showProblem(body);
    else showKnownProblem("failed");
  }

  function show(html) {
    byId("suggestion").innerHTML = html;
    const { text: suggested, notPublic } = byId("suggestion").firstElementChild.dataset;
    // With no answer, it has only the nearest passages, for the operator to choose from.
    if (suggested && addToReply(suggested, { isPublic: !notPublic })) form.elements.text.focus();
  }

  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    clearProblem();
    if (!isBegun()) {
      form.elements.private.value = "false";
      form.dispatchEvent(new Event("input"));
    }
    await suggest().catch(() => showKnownProblem("failed"));
    button.ariaBusy = null;
  });
}
