"""How much one file may hold and cost."""

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 50 * MEGABYTE
MAX_PAGES = 2_000
MAX_SCANNED_PAGES = 300
MAX_MEGAPIXELS = 120
MAX_UNZIPPED_BYTES = 200 * MEGABYTE
MAX_JSON_DEPTH = 64
MAX_TEXT_CHARACTERS = 50 * MEGABYTE
MAX_CELLS = 1_000_000
MAX_BLOCKS = 500_000
MAX_HEADING_CHARACTERS = 200

MAX_SECONDS = 300
# A page takes ten, but it runs at low priority, and a busy server must not lose it.
MAX_SCAN_SECONDS = 300
MAX_MEMORY_BYTES = 2048 * MEGABYTE
# Text and Markdown are read in linear time, so up to this size they need no child process.
MAX_IN_PROCESS_BYTES = 64 * 1024
