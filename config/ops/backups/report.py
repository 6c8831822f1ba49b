from config.ops.backups.archive import INVENTORY, Inventory
from config.ops.backups.erasures.finding import Found

NAMES_SHOWN = 10
NO_RECORD = (
    "Warning: no record of erasures was found, so anyone who was erased since this backup "
    "is back. If the old home or a newer backup survives, start Balcão and run "
    "`balcao erase_again` on it. Otherwise repeat those erasures by hand."
)


def summary(inventory: Inventory) -> str:
    files = inventory.files - len(inventory.dropped_files)
    return f"{inventory.organizations} organization(s) and {files} stored file(s)"


def erasures(found: Found, repeated: int) -> str:
    address, written_at = max(found.written_at.items(), key=lambda pair: pair[1])
    return (
        f"Repeated {repeated} erasure(s). The newest record of them is {address}, of "
        f"{written_at:%Y-%m-%d %H:%M:%S} UTC: any that it lacks must be repeated by hand."
    )


def unread(found: Found) -> list[str]:
    return [f"Warning: not searched for erasures: {why}" for why in found.unread]


def missing_files(inventory: Inventory) -> str:
    names = inventory.missing_files
    return (
        f"Warning: {len(names)} file(s) that the database names were not in the storage, so the "
        f"backup lacks them. Its {INVENTORY} lists them all: {', '.join(names[:NAMES_SHOWN])}"
    )
