"""Text recognition (OCR) of scanned pages and pictures, by Tesseract."""
