"""Where the page can be reached."""

import socket
from collections.abc import Callable
from ipaddress import IPv4Address, ip_address

import ifaddr

LOOPBACK = "127.0.0.1"
_LIKELIEST_FIRST = ("192.168.", "10.", "172.")  # the others are mostly a VPN's, or a container's


def local_address() -> str | None:
    """This machine's, as a phone in the room would reach it."""
    own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str))
    local = [
        ip
        for ip in own
        if is_local(ip) and not (IPv4Address(ip).is_loopback or IPv4Address(ip).is_link_local)
    ]
    return min(local, key=lambda ip: [not ip.startswith(start) for start in _LIKELIEST_FIRST], default=None)


def is_local(address: str | None) -> bool:
    return address is not None and not ip_address(address).is_global


def listen(shared: bool, port: int, notify: Callable[[str], object]) -> socket.socket:
    host = "" if shared else LOOPBACK
    try:
        return socket.create_server((host, port))
    except OSError:
        notify(f"Port {port} is taken or not allowed, so the page uses another.")
        return socket.create_server((host, 0))
