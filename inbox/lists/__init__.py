"""The inbox's lists: which conversations each holds, their order, and search."""
