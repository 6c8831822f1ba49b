"""Websites whose pages are kept as documents."""
