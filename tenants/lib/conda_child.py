"""Solves and links conda packages. It runs as a child, with the arguments PREFIX DOWNLOADS SPEC."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def link(prefix: Path, downloads: Path, specs: list[str]) -> None:
    records = await solve(
        [os.environ.get("BALCAO_CONDA_CHANNEL") or "conda-forge"],
        specs,
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty()
    )


if __name__ == "__main__":
    # rattler's threads can crash an interpreter that shuts down normally.
    try:
        asyncio.run(link(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # its exceptions share no narrower base
        print(error, flush=True)
        os._exit(1)
    os._exit(0)
