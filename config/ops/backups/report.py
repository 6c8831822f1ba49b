from config.ops.backups.archive import INVENTORY, Inventory

NAMES_SHOWN = 10


def summary(inventory: Inventory) -> str:
    files = inventory.files - len(inventory.dropped_files)
    return f"{inventory.organizations} organization(s) and {files} stored file(s)"


def missing_files(inventory: Inventory) -> str:
    names = inventory.missing_files
    return (
        f"Warning: {len(names)} file(s) that the database names were not in the storage, so the "
        f"backup lacks them. Its {INVENTORY} lists them all: {', '.join(names[:NAMES_SHOWN])}"
    )
