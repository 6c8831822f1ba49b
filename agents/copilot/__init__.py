"""Help for operators: suggested replies, sources in full, and traces of runs."""
