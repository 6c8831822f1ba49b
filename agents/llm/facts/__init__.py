"""The prices, dates and codes that a reply states, and whether any known text holds them."""
