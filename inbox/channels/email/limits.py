"""How much of a mail is read. The sandbox imports this, so it imports no Django."""

# Encoding adds a third to a file, so this holds the 25 MB that Gmail lets people attach.
MAX_MAIL_MEGABYTES = 40
MAX_MAIL_BYTES = MAX_MAIL_MEGABYTES * 1024 * 1024
MAX_MAIL_FILES = 50
MAX_HEAD_BYTES = 256 * 1024
MAX_QUOTED_LENGTH = 200_000
MAX_HTML_LENGTH = 1_000_000
PARSING_SECONDS = 15
PARSING_MEMORY = 1024**3
