"""Identifies the client of a request, for the limits that apply to each client."""
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings


def get_client_address(peer_address: str, forwarded_for: str) -> str:
    """Return the client's IPv4 address, or its IPv6 /64 network.

    `forwarded_for` is the X-Forwarded-For header. It is used only if `peer_address`
    can be a proxy, and only its last entry, which that proxy wrote.
    """
    try:
        address = _parse_address(peer_address)
        if forwarded_for and (settings.IS_HTTPS or address.is_private):
            address = _parse_address(forwarded_for.rpartition(",")[2].strip())
    except ValueError:
        return peer_address
    if address.version == 4:
        return str(address)
    # One household has a whole /64.
    return str(ip_network(f"{address}/64", strict=False))


def _parse_address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return isinstance(address, IPv6Address) and address.ipv4_mapped or address
