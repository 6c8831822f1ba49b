"""Speech to text. All but `transcribing` and `installation` runs in a child process."""
