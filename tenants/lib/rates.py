"""How often something may be done. Counts live in Valkey, or in this process while it is down."""

import hashlib
import ipaddress
import math
import threading
import time
from collections import Counter
from functools import cache

import limits
from django.conf import settings
from django.utils.translation import ngettext
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter
from redis import RedisError

from tenants.errors import Refused

TIMEOUT_SECONDS = 0.25
# So that a Valkey which hangs slows one request in a while, and not all of them.
REST_SECONDS = 5
IPV6_SUBSCRIBER_PREFIX = 64
BATCHES_IN_AN_ALLOWANCE, LARGEST_BATCH = 500, 20
MOST_PREPAID_KEYS = 10_000

_in_process = FixedWindowRateLimiter(MemoryStorage())
_valkey_rests_until = 0.0


class TooManyRequests(Refused):
    status = 429

    def __init__(self, retry_after: int) -> None:
        message = ngettext(
            "That was too fast. Try again in %(count)d second.",
            "That was too fast. Try again in %(count)d seconds.",
            retry_after,
        )
        super().__init__("rate_limited", message % {"count": retry_after})
        self.retry_after = retry_after


class Rate:
    """`Rate("chat.messages", "30/minute").spend(visitor)`. Each key has an allowance of its own."""

    def __init__(self, name: str, allowance: str) -> None:
        self.name = name
        self.allowance = limits.parse(allowance)

    def spend(self, key: object, cost: int = 1) -> None:
        global _valkey_rests_until
        # Keys may be addresses, which Valkey has no need to know.
        digest = hashlib.sha256(f"{settings.SECRET_KEY}:{key}".encode()).hexdigest()[:32]
        if time.monotonic() >= _valkey_rests_until:
            try:
                return self._spend(_in_valkey(settings.REDIS_URL), digest, cost)
            except RedisError:
                _valkey_rests_until = time.monotonic() + REST_SECONDS
        return self._spend(_in_process, digest, cost)

    def _spend(self, limiter: FixedWindowRateLimiter, key: str, cost: int) -> None:
        if not limiter.hit(self.allowance, self.name, key, cost=cost):
            window = limiter.get_window_stats(self.allowance, self.name, key)
            raise TooManyRequests(max(1, math.ceil(window.reset_time - time.time())))


class PrepaidRate(Rate):
    """Pays for a large allowance in batches, to spare most requests a trip to Valkey.

    Each process may hold a batch unspent, so the count is off by up to 0.2% for each.
    """

    def __init__(self, name: str, allowance: str) -> None:
        super().__init__(name, allowance)
        self._unspent: Counter[object] = Counter()
        self._lock = threading.Lock()

    def spend(self, key: object, cost: int = 1) -> None:
        with self._lock:
            if self._unspent[key] >= cost:
                self._unspent[key] -= cost
                return
        batch = max(cost, min(self.allowance.amount // BATCHES_IN_AN_ALLOWANCE, LARGEST_BATCH))
        super().spend(key, batch)
        with self._lock:
            if len(self._unspent) >= MOST_PREPAID_KEYS:
                self._unspent.clear()
            self._unspent[key] += batch - cost


def network_of(address: str) -> str:
    """What to count an address under. One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    subscriber = ipaddress.IPv6Network((int(parsed), IPV6_SUBSCRIBER_PREFIX), strict=False)
    return str(parsed.ipv4_mapped or subscriber)


@cache
def _in_valkey(url: str) -> FixedWindowRateLimiter:
    storage = RedisStorage(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
    )
    return FixedWindowRateLimiter(storage)
