"""What a DOCX shows that mammoth does not read: numbers, margins and styled text."""
