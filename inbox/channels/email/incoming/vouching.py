"""Whether the receiving server vouches for a mail's sender (RFC 8601)."""

import re

from inbox.channels.email.incoming.head import LONGEST_HEADER, Head

HEADER = "Authentication-Results"
# A sender chooses much of what comments and quoted strings hold, so neither is read.
TOKEN = re.compile(r'\\.|[()"]|[^()"\\]+')
PLAIN_VALUE = re.compile(r"[\w.@+-]+")
PAIR = re.compile(r"(?<!\S)([\w.-]+)(?:/\d+)? ?= ?(\S*)")
# Where each method names the domain that it checked.
DOMAINS = {"dkim": ("header.d", "header.i"), "spf": ("smtp.mailfrom",)}

Result = tuple[str, str, dict[str, str]]  # the method, its verdict, and its properties


def is_vouched(head: Head) -> bool:
    """Only the topmost header is the server's, and it says nothing of a Reply-To."""
    senders = head.people("From")
    if head.count("From") != 1 or senders != [head.correspondent]:
        return False
    if head.length_of(HEADER) > LONGEST_HEADER:  # a domain may have been cut short
        return False
    domain, results = _domain_of(senders[0].address), _results_in(head[HEADER].lower())
    if dmarc := [each for each in results if each[0] == "dmarc" and each[1] in ("pass", "fail")]:
        return all(
            verdict == "pass" and _covers(named.get("header.from", domain), domain)
            for _method, verdict, named in dmarc
        )
    return any(
        verdict == "pass" and _covers(_checked_by(method, named), domain)
        for method, verdict, named in results
    )


def _checked_by(method: str, named: dict[str, str]) -> str:
    return next((named[name] for name in DOMAINS.get(method, ()) if name in named), "")


def _covers(checked: str, domain: str) -> bool:
    """A domain speaks for its subdomains, and not the other way."""
    checked = _domain_of(checked)
    return "." in checked and f".{domain}".endswith(f".{checked}")


def _domain_of(address: str) -> str:
    return address.rpartition("@")[2].rstrip(".")


def _results_in(header: str) -> list[Result]:
    clauses = (PAIR.findall(clause) for clause in _without_asides(header).split(";"))
    return [(pairs[0][0], pairs[0][1], dict(pairs[1:])) for pairs in clauses if pairs]


def _without_asides(header: str) -> str:
    """Empty if a comment or a quoted string is left open, or was never opened."""
    kept, depth = [], 0
    quoted: str | None = None
    for token in TOKEN.findall(header):
        if quoted is not None and token == '"':
            kept.append(quoted if PLAIN_VALUE.fullmatch(quoted) and not depth else "_")
            quoted = None
        elif quoted is not None:
            quoted += token
        elif token in ("(", ")"):
            depth += 1 if token == "(" else -1
            kept.append(" ")
            if depth < 0:
                return ""
        elif token == '"':  # in a comment too, where an address's bracket must not end it
            quoted = ""
        elif not depth:
            kept.append(token)
    return "" if depth or quoted is not None else " ".join("".join(kept).split())
