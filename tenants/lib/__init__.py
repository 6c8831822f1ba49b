"""What several apps need, and no business rule."""
