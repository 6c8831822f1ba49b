"""A sandboxed child that prints a PDF's number of pages, or 0 if it does not open."""

import os
import sys

from tenants.lib.sandbox import restrained

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy would reserve memory for each core
    with restrained(*map(int, sys.argv[2:])):
        import pypdfium2

        try:
            print(len(pypdfium2.PdfDocument(sys.argv[1])))
        except pypdfium2.PdfiumError:
            print(0)
