// A form that is on its way ignores further clicks. A download or a stopped request leaves the
// page in place, so the form comes back after a while. The server recognises repeats too.
(() => {
  const PATIENCE_MS = 5000;
  const release = (form) => form.removeAttribute("aria-busy");

  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method")?.toLowerCase() !== "post") return;
    if (form.hasAttribute("aria-busy")) return event.preventDefault();
    form.setAttribute("aria-busy", "true");
    setTimeout(release, PATIENCE_MS, form);
  });

  addEventListener("pageshow", (event) => {
    if (event.persisted) document.querySelectorAll("form[aria-busy]").forEach(release);
  });
})();
