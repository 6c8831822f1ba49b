"""Measuring search: the audit of its rules, and scores on a labelled set."""
