"""Where the site listens, and by which addresses people reach it."""

import ipaddress
import socket

import psutil

from judge.errors import InputError


def listen(host: str, port: int) -> socket.socket:
    """Ours, not the web server's: so a busy port fails at once, and requests wait out a restart."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host"
        ) from None


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def addresses_of(listener: socket.socket) -> list[str]:
    """This machine's own address comes first; any others are for the rest of the network."""
    host, port = listener.getsockname()[:2]
    hosts = [host]
    if ipaddress.ip_address(host).is_unspecified:
        known = (
            each.address
            for card in psutil.net_if_addrs().values()
            for each in card
            if each.family == listener.family
        )
        parsed = (ipaddress.ip_address(address) for address in known)
        hosts = ["::1" if ":" in host else "127.0.0.1"]
        hosts += [str(each) for each in parsed if not each.is_loopback and not each.is_link_local]
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]
