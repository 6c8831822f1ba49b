/** Signing in with the JWT that the website gives. The website's own page keeps what is typed. */

import { adopt, KEPT, tellHost } from "./host.js";
import { draft, session, token, unsent } from "./memory.js";
import { Refusal, request } from "./server.js";

const RETRY_MS = 2000;
const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

const strip = document.getElementById("sign-in-problem");
const leave = document.getElementById("leave-session");

/** If the token is refused, the visitor goes on as they were, and is told so. */
export async function startSession({ jwt, keptForCustomer }) {
  if (!jwt) return;
  const refusal = await signIn(jwt);
  if (refusal) return showProblem(strip.dataset.anonymous, refusal);
  // What they were writing a moment ago follows them.
  const [typed, queued] = [draft.get(), unsent.get() ?? []];
  draft.set("");
  unsent.set([]);
  session.jwt = jwt;
  for (const slot of Object.values(KEPT)) slot.detach();
  adopt(keptForCustomer, () => true);
  if (typed) draft.set([draft.get(), typed].filter(Boolean).join("\n"));
  if (queued.length) unsent.set([...(unsent.get() ?? []), ...queued]);
  document.body.classList.add("signed-in");
  tellHost("signed-in");
}

/** The website has a newer token for the same customer. A bad one does not replace a good one. */
export async function renewSession(jwt) {
  const refusal = await signIn(jwt);
  if (refusal) return tellHost("refused", { code: refusal.code });
  session.jwt = jwt;
  strip.hidden = true;
}

export function showEnded(refusal) {
  if (!strip.hidden) return;
  leave.hidden = false;
  showProblem(refusal.message, refusal);
}

function showProblem(text, { code }) {
  strip.querySelector("span").textContent = text;
  strip.hidden = false;
  tellHost("refused", { code });
}

/** Resolves to why it was refused, if it was. Until the server answers, nothing can be sent. */
async function signIn(jwt) {
  if (!JWT.test(jwt)) return { code: "invalid_token" };
  const offline = document.getElementById("offline");
  for (;;) {
    try {
      await request("sign-in", { as: jwt, body: new URLSearchParams({ anonymous: token.get() ?? "" }) });
      return null;
    } catch (error) {
      if (error instanceof Refusal && error.status < 500 && error.status !== 429) return error;
      offline.hidden = false;
      await new Promise((resume) => setTimeout(resume, error.retryMs || RETRY_MS));
    } finally {
      offline.hidden = true;
    }
  }
}

leave.addEventListener("click", () => tellHost("leave", { draft: draft.get() }));
