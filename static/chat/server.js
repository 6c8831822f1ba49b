import { credential } from "./memory.js";

const { organization, site } = document.body.dataset;
const PATIENCE_MS = 15_000;

/** The server's answer to a request that it would not carry out. */
export class Refusal extends Error {
  constructor(response, body) {
    super(body?.error?.message ?? "");
    this.code = body?.error?.code;
    this.status = response.status;
    this.retryMs = 1000 * Number(response.headers.get("Retry-After"));
  }
}

export async function request(path, { query, body, patienceMs = PATIENCE_MS, as = credential() } = {}) {
  const url = `/chat/${organization}/${path}/?${new URLSearchParams({ site, ...query })}`;
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { "X-Visitor": as },
    body,
    signal: AbortSignal.timeout(patienceMs),
  });
  if (!response.ok) throw new Refusal(response, await response.json().catch(() => null));
  return response;
}

export function openSocket() {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const url = `${scheme}://${location.host}/ws/chat/${organization}/?site=${site}`;
  return new WebSocket(url, ["balcao.chat", credential()]);
}

export function explain(error) {
  return (error instanceof Refusal && error.message) || document.getElementById("composer").dataset.failed;
}
