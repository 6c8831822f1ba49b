DISK_FULL = "the disk is full. Free some space, or move BALCAO_HOME and BALCAO_CACHE elsewhere."


class CannotStart(Exception):
    """Its text is the one line that the user sees."""


def is_disk_full(output: str) -> bool:
    # Child programs and the Rust downloader give the cause only as text.
    return "No space left on device" in output or "Disk quota exceeded" in output


def failure(what: str, output: str) -> CannotStart:
    if is_disk_full(output):
        return CannotStart(DISK_FULL)
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    fatal = [line for line in lines if "FATAL" in line or "error:" in line]
    return CannotStart(f"{what}: {(fatal or lines or ['no reason given'])[-1][:300]}")
