// An e-mail's folded parts, and the Cc field of a reply.

import { byId, on } from "./dom.js";

on("click", "[data-add-copies]", (button) => {
  const field = byId("reply-cc");
  const typed = field.value.split(/[,;]/).map((address) => address.trim()).filter(Boolean);
  field.value = [...new Set([...typed, ...button.dataset.addCopies.split(",")])].join(", ");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  byId("reply-text").focus();
});

// In a one-line field, Enter would send the reply.
on("keydown", "#reply-cc", (_field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  byId("reply-text").focus();
});

// The thread keeps to its end as it grows, which would push what was just opened out of sight.
on("click", ".mail-rest summary", (summary) => {
  requestAnimationFrame(() => setTimeout(() => summary.scrollIntoView({ block: "nearest" })));
});
