from typing import Any

urlpatterns: list[Any] = []
sockets: list[Any] = []
