// The form that takes the side panel's place. htmx opens and saves it.

import { byId, on } from "./dom.js";

const backToPanel = () => byId("contact-editor") || byId("edit-contact")?.focus();

on("click", "[data-closes-editor]", () => {
  byId("contact-editor").remove();
  backToPanel();
});
on("htmx:beforeSwap", "#contact-editor", () => setTimeout(backToPanel));
