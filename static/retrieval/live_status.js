// While a document is being read, its read-only cells follow it, with no reload.
(() => {
  const CELLS = [".field-remarks", ".field-passage_count", ".field-extracted_text", "#passages", ".field-state"];
  const processing = () => [...document.querySelectorAll("[data-status=processing]")];
  const areaOf = (pill) => pill.closest("tr, #content-main");

  async function refresh() {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const pill of processing()) {
      const freshPill = fresh.querySelector(`[data-document="${pill.dataset.document}"]`);
      if (!freshPill) {
        if (response.ok) location.reload(); // it was deleted, or has left the filter
        return;
      }
      const [area, freshArea] = [areaOf(pill), areaOf(freshPill)];
      for (const cell of CELLS) area.querySelector(cell)?.replaceWith(freshArea.querySelector(cell));
    }
  }

  async function follow() {
    if (!processing().length) return;
    if (!document.hidden) await refresh().catch(() => {}); // the next turn tries again
    setTimeout(follow, 2000);
  }

  addEventListener("DOMContentLoaded", () => setTimeout(follow, 1000));
})();
