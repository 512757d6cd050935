"""A dashboard form, read from its page and sent back as a browser would send it."""

from functools import cached_property

from bs4 import BeautifulSoup
from lxml import etree
from urllib3 import encode_multipart_formdata
from werkzeug.datastructures import MultiDict


class Form:
    def __init__(self, client, url, reply=None):
        self.client, self.url = client, url
        self.reply = reply or client.get(url)
        self._tree = etree.HTML(self.reply.text)
        self.fields = MultiDict()
        for control in self._tree.find(".//main//form").iter("input", "select", "textarea"):
            if "name" in control.attrib and (value := _value(control)) is not None:
                self.fields.add(control.get("name"), value)

    @cached_property
    def page(self):
        """For tests that look at the page. It takes ten times as long to read as the form does."""
        return BeautifulSoup(self.reply.text, "html.parser")

    def save(self, changes=(), **more):
        """Gives the form on the page that follows. A list ticks boxes, and a pair of name and text is a file."""
        fields, names = self.fields.copy(), set(self._tree.xpath("//@name"))
        for name, value in dict(changes, **more).items():
            assert name in names, f"The form has no {name}."
            if isinstance(value, tuple):
                fields[name] = value
            else:
                fields.setlist(name, value if isinstance(value, list) else [str(value).replace("\n", "\r\n")])
        # Werkzeug's own encoder writes an empty value unlike a browser, which its parser can misread in a long form.
        body, kind = encode_multipart_formdata(list(fields.items(multi=True)))
        reply = self.client.post(self.url, data=body, follow_redirects=True, content_type=kind)
        return Form(self.client, reply.request.full_path, reply)

    @property
    def status(self):
        return self.reply.status_code

    @property
    def messages(self):
        return [" ".join(message.split()) for message in self._texts_of("message")]

    @property
    def faults(self):
        """Reasons by label."""
        return dict(fault.split(": ", 1) for fault in self._texts_of("fault"))

    def _texts_of(self, kind):
        found = self._tree.xpath(f"//*[contains(concat(' ', normalize-space(@class), ' '), ' {kind} ')]")
        return ["".join(element.itertext()) for element in found]


def _value(control):
    if control.tag == "select":
        return (control.xpath(".//*[@selected]") or control.xpath(".//option"))[0].attrib["value"]
    if control.tag == "textarea":
        return (control.text or "").replace("\r\n", "\n").removeprefix("\n").replace("\n", "\r\n")
    kind = control.attrib["type"]
    if kind == "file" or (kind in ("checkbox", "radio") and "checked" not in control.attrib):
        return None
    return control.attrib["value"]
