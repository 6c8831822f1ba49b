"""Which addresses are on the open internet. Nothing here opens a connection."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

UNICAST_V6 = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Older versions of Python call some of these global.
SPECIAL = [ip_network(block) for block in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23")]


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if inner := _wrapped_ipv4(address):
            return is_public(str(inner))
        if address not in UNICAST_V6:
            return False
    is_special = address.is_multicast or any(address in block for block in SPECIAL)
    return address.is_global and not is_special


def _wrapped_ipv4(address: IPv6Address) -> IPv4Address | None:
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour
