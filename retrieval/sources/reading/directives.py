"""What a robots meta tag or an X-Robots-Tag header asks of us."""

import re
from collections.abc import Iterable

OUR_NAMES = ("robots", "balcao")
# "googlebot: noindex" is for another robot, and "max-snippet: 20" is a directive.
ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)", re.DOTALL)


def directives_in(values: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for value in values:
        is_ours = True
        for part in value.lower().split(","):
            directive = part
            if addressed := ADDRESSEE.match(part):
                is_ours, directive = addressed[1] in OUR_NAMES, addressed[2]
            if is_ours and ":" not in directive:
                found.update(directive.split())
    return found | {"noindex", "nofollow"} if "none" in found else found
