"""A shop's website, whose pages a test can change between syncs."""

from urllib.parse import urlsplit

from tests.standins.server import Response, StandIn

HTML = {"Content-Type": "text/html; charset=utf-8"}


def page(title, text, *links, head="", footer="", status=200, headers=None):
    menu = " ".join(f'<a href="{link}">Menu</a>' for link in links)
    markup = (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body><nav>{menu}</nav>"
        f"<main><h1>{title}</h1><p>{text}</p></main><footer>{footer}</footer></body></html>"
    )
    return Response(markup.encode(), status, HTML | (headers or {}))


def served(content, content_type="text/plain"):
    body = content.encode() if isinstance(content, str) else content
    return Response(body, headers={"Content-Type": content_type})


def redirect(target, status=301):
    return Response(b"", status, {"Location": target})


class Website(StandIn):
    """`pages` maps a path to its response, or to a function of the request that gives one."""

    def __init__(self):
        super().__init__()
        self.pages, self.instead = {}, None

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def route(self, request):
        found = self.pages.get(urlsplit(request.path).path, Response(b"", 404))
        if self.instead and request.path != "/robots.txt":
            found = self.instead
        return found(request) if callable(found) else found
