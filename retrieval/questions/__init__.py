"""A document's `questions`: other ways in which customers ask for it."""
