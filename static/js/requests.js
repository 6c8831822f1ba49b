const TIMEOUT_MS = 15_000;

export const csrfToken = () => document.forms.command.elements.csrfmiddlewaretoken.value;

/** With `fields`, a POST. */
export async function request(url, { fields, headers, timeoutMs = TIMEOUT_MS } = {}) {
  const response = await fetch(url, {
    method: fields ? "POST" : "GET",
    body: fields && new URLSearchParams(fields),
    headers: { "HX-Request": "true", ...(fields && { "X-CSRFToken": csrfToken() }), ...headers },
    signal: AbortSignal.timeout(timeoutMs),
  });
  if (response.headers.has("HX-Redirect")) {
    // The login has ended. A reload leads to the form, and from there back to this page.
    location.reload();
    await new Promise(() => {});
  }
  return response;
}
