"""The record of erasures, by which a restore erases again whoever its backup still holds."""
