"""Runs the product's queries as a caller."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from benchmarks.scale import databases
from benchmarks.scale.collections import Caller
from retrieval.search import Audience
from tenants.models import Organization
from tenants.scope import tenant

Result = TypeVar("Result")


@contextmanager
def acting_as(caller: Caller) -> Iterator[Audience]:
    with databases.using(caller.collection.database), tenant(_organization(caller).pk):
        yield Audience(_organization(caller), caller.classifications, None)


def timed(call: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    started = time.perf_counter()
    result = call(*arguments)
    return result, (time.perf_counter() - started) * 1000


@cache
def _organization(caller: Caller) -> Organization:
    with databases.as_owner(caller.collection.database) as owner:
        query = "SELECT id FROM tenants_organization WHERE slug = %s"
        [(organization_id,)] = owner.execute(query, [caller.tenant])
    with tenant(organization_id):
        return Organization.objects.get(id=organization_id)
