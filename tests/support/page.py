"""A tab that an agent opened, seen from both sides."""

from tests.support.agent import ref_in, tab_in


class Page:
    def __init__(self, chrome, agent, url):
        self.chrome, self.agent, self.url = chrome, agent, url
        self.opened = agent.call("tabs_create", url=url)
        self.id = tab_in(self.opened)
        self._target = None

    def call(self, tool, /, **args):
        return self.agent.call(tool, tabId=self.id, **args)

    def fails(self, tool, /, **args):
        return self.agent.fails(tool, tabId=self.id, **args)

    def read(self, **args):
        return self.call("read_page", **args)

    def ref(self, words):
        return ref_in(self.read(), words)

    def js(self, expression):
        """Evaluates in the page, past the product."""
        self._target = self._target or self.chrome.target_of(self.id)
        return self.chrome.evaluate(self._target, expression)

    def seen(self, *types):
        """The events that the page recorded."""
        return [event for event in self.js("seen") if event["type"] in types]

    def clicked(self):
        """The ids of the elements that got a click, each of which was trusted."""
        clicks = self.seen("click")
        assert all(click["trusted"] for click in clicks)
        return [click["id"] for click in clicks]
