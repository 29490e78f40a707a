"""Keeps a public page from sending us to a private address, such as a router or a cloud's metadata service."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import NewConnectionError

from ..schema import InputError

_CARRY_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::/96"), ip_network("::ffff:0:0/96"))


def is_public(address: str) -> bool:
    parsed = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address):
        if parsed.is_site_local:
            return False
        if any(parsed in network for network in _CARRY_IPV4):
            parsed = IPv4Address(parsed.packed[-4:])
        else:
            parsed = parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast


def addresses(host: str) -> list[str]:
    """Empty for a name that does not resolve here; a proxy may still know it."""
    try:
        return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None)))
    except (socket.gaierror, UnicodeError):
        return []


def is_private_host(host: str) -> bool:
    found = addresses(host)
    return bool(found) and not any(map(is_public, found))


def refusal(host: str) -> InputError:
    return InputError(f"a public page leads to the private address {host}; --allow-private permits that")


class _PublicConnection(HTTPConnection):
    """Connects to the very address that it checked, so a name cannot resolve differently in between."""

    def _new_conn(self) -> socket.socket:
        host = self._dns_host
        found = addresses(host)
        failure: Exception = refusal(host) if found else NewConnectionError(self, "the name is not known")
        for address in filter(is_public, found):
            self._dns_host = address
            try:
                return super()._new_conn()
            except NewConnectionError as error:
                failure = error
            finally:
                self._dns_host = host
        raise failure


class _PublicSecureConnection(_PublicConnection, HTTPSConnection):
    pass


class _PublicPool(HTTPConnectionPool):
    ConnectionCls = _PublicConnection


class _PublicSecurePool(HTTPSConnectionPool):
    ConnectionCls = _PublicSecureConnection


class PublicAdapter(HTTPAdapter):
    """For direct connections. A proxy makes its own, so there the name alone can be checked."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        self.poolmanager.pool_classes_by_scheme = {"http": _PublicPool, "https": _PublicSecurePool}
