/** Tells the server which replies were seen, since it mails the others. */

import { request } from "./server.js";

let isWanted = false;
let reported = 0;

export function followMailing(status) {
  isWanted = status.mails_replies;
}

export function reportSeen(through) {
  if (!isWanted || through <= reported) return;
  reported = through;
  // After a failure, the next look at the news reports it again.
  request("seen", { body: new URLSearchParams({ through }) }).catch(() => (reported = 0));
}
