"""Where and when backups are made by themselves, as the environment says."""

import os
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

S3 = "s3://"


@dataclass(frozen=True)
class Plan:
    place: str  # a folder, or s3://BUCKET/PREFIX
    times: tuple[time, ...]  # of each day, in UTC
    kept: int

    @classmethod
    def from_environment(cls) -> "Plan | None":
        place = os.environ.get("BALCAO_BACKUP_TO", "").strip()
        if not place:
            return None
        if not (
            Path(place).is_absolute() or (place.startswith(S3) and place[len(S3) :][:1].isalnum())
        ):
            sys.exit("balcao: write BALCAO_BACKUP_TO as /FOLDER, or as s3://BUCKET/PREFIX.")
        kept = os.environ.get("BALCAO_BACKUP_KEEP", "").strip() or "7"
        if not kept.isdecimal() or not int(kept):
            sys.exit("balcao: BALCAO_BACKUP_KEEP is a number of backups, 1 or more.")
        written = os.environ.get("BALCAO_BACKUP_AT", "").strip() or "05:00"
        try:
            times = [datetime.strptime(each.strip(), "%H:%M").time() for each in written.split(",")]
        except ValueError:
            sys.exit(
                "balcao: write BALCAO_BACKUP_AT as times in UTC, such as 05:00 or 05:00,17:30."
            )
        return cls(place, tuple(times), int(kept))

    def next_after(self, moment: datetime) -> datetime:
        day = moment.astimezone(UTC).date()
        days = day, day + timedelta(days=1)
        turns = (datetime.combine(each, at, UTC) for each in days for at in self.times)
        return min(turn for turn in turns if turn > moment)
