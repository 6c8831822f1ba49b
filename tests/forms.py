"""A page's form, sent as a browser would send it."""

from selectolax.lexbor import LexborHTMLParser


class Form:
    def __init__(self, browser, page, selector="#content-main form"):
        """`page` is an address, or a response that is already open."""
        response = browser.get(page) if isinstance(page, str) else page
        form = LexborHTMLParser(response.text).css_first(selector)
        self.browser, self.selector, self.values = browser, selector, {}
        self.action = form.attributes.get("action") or response.wsgi_request.get_full_path()
        for control in form.css("input[name], select[name], textarea[name]"):
            self.values.setdefault(control.attributes["name"], []).extend(_sent_by(control))

    def send(self, browser=None, **changes):
        return (browser or self.browser).post(self.action, self.values | changes)

    def after(self, response):
        """The same form, on the page that came back with errors."""
        return Form(self.browser, response, self.selector)


def _sent_by(control):
    attributes = control.attributes
    if "disabled" in attributes or attributes.get("type") in ("file", "submit"):
        return []
    if control.tag == "textarea":
        return [control.text().replace("\r\n", "\n").replace("\n", "\r\n")]
    if control.tag == "select":
        chosen = control.css("option[selected]") or control.css("option")[:1]
        return [option.attributes["value"] or "" for option in chosen]
    if attributes.get("type") == "checkbox":
        return [attributes.get("value") or "on"] if "checked" in attributes else []
    return [attributes.get("value") or ""]
