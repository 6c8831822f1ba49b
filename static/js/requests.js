const TIMEOUT_MS = 15_000;
const MEMBER_HEADER = "Balcao-Member";
const ownMember = document.querySelector("[data-member]").dataset.member;

/** A proxy in front of a restarting server may say 404 too. */
export const isGone = (response) => response.status === 404 && response.headers.has(MEMBER_HEADER);

export const csrfToken = () => document.forms.command.elements.csrfmiddlewaretoken.value;

/** With `fields`, a POST. */
export async function request(url, { fields, headers, timeoutMs = TIMEOUT_MS } = {}) {
  const response = await fetch(url, {
    method: fields ? "POST" : "GET",
    body: fields && new URLSearchParams(fields),
    headers: { "HX-Request": "true", ...(fields && { "X-CSRFToken": csrfToken() }), ...headers },
    signal: AbortSignal.timeout(timeoutMs),
  });
  const member = response.headers.get(MEMBER_HEADER) ?? ownMember;
  if (response.headers.has("HX-Redirect") || member !== ownMember) {
    // The login has ended, or another tab has switched organization.
    location.reload();
    await new Promise(() => {});
  }
  return response;
}
