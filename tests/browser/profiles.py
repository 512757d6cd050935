"""Browser profiles, which note what goes wrong in their pages."""

from urllib.parse import urlsplit

PATIENCE_MS = 60_000
"""Only a failing test waits this long. Reports run at low priority, so on a busy machine they can be slow to come."""


class Profile:
    """It asks for reduced motion unless told otherwise, since drawing animations doubles the work.

    A script error, a breach of the content policy and a request to another host are added to `problems`.
    """

    def __init__(self, browser, problems, **options):
        self.context = browser.new_context(**{"reduced_motion": "reduce"} | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("weberror", lambda error: problems.append(error.error.message))
        self.context.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
        self.context.on("request", lambda request: self._note(request.url))
        self._problems, self._origins = problems, set()

    def _note(self, url):
        if url.startswith(("http://127.0.0.1:", "https://127.0.0.1:")):
            self._origins.add("{}://{}".format(*urlsplit(url)))
        else:
            self._problems.append(url)

    def leave(self):
        self.context.close()


class KeptProfile(Profile):
    """It is emptied instead of closed. A blank tab keeps its process alive, with its fonts and compiled scripts."""

    def __init__(self, browser, problems, **options):
        super().__init__(browser, problems, **options)
        self._session = self.context.new_cdp_session(self.context.new_page())

    def leave(self):
        for page in self.context.pages[1:]:
            page.close()
        while self._origins:
            self._session.send("Storage.clearDataForOrigin", {"origin": self._origins.pop(), "storageTypes": "all"})
        self._session.send("Network.clearBrowserCache")
        self.context.clear_cookies()
        self.context.set_offline(False)
