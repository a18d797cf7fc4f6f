"""The ref lifecycle against a real page. `REF_EXAMPLES=50` makes it a long run."""

import os

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from tests.seeing.lines import refs_of
from tests.support.agent import Agent
from tests.support.chrome import Chrome
from tests.support.page import Page

# The page is the witness: `truth()` gives each button's id, which is never used again, its name and its row.
ROWS = """<table><tbody id=list></table><script>
  let made = 0;
  const person = () => `Person ${++made}`;
  const row = (at) => list.rows[at % list.rows.length];
  const changes = {
    add(at) {
      const added = list.insertRow(at % (list.rows.length + 1));
      added.innerHTML = `<td>${person()}<td>12:00:00<td><button id=${crypto.randomUUID()}>Delete</button>`;
    },
    remove: (at) => list.rows.length > 1 && row(at).remove(),
    tick: (at) => (row(at).cells[1].textContent = `12:00:${10 + at}`),
    rename: (at) => ((b) => (b.textContent = b.textContent === "Delete" ? "Remove" : "Delete"))(row(at).querySelector("button")),
    rewrite: (at) => (row(at).cells[0].textContent = person()),
    rebuild: (at) => row(at).cells[0].replaceWith(row(at).cells[0].cloneNode(true)),
    swap(at) {
      const [a, b] = [row(at), row(at + 1)], [first, second] = [a.cells[0], b.cells[0]];
      a.prepend(second); b.prepend(first);
    },
    reorder: (at) => list.append(row(at)),
  };
  const truth = () => [...list.querySelectorAll("button")].map((b) => [b.id, b.textContent, b.closest("tr").cells[0].textContent]);
  [0, 1, 2].forEach(changes.add);
</script>"""
CHANGES = ["add", "remove", "tick", "rename", "rewrite", "rebuild", "swap", "reorder"]
pick = st.integers(0, 40)


class RefLifecycle(RuleBasedStateMachine):
    def __init__(self, chrome, agent, site, tally):
        super().__init__()
        self.chrome, self.agent, self.tally = chrome, agent, tally
        self.url, self.elsewhere = site.page(ROWS), site.page(ROWS)
        self.shown = {}
        self.visit = self.restarts = 0
        self.page = Page(chrome, agent, self.url)
        self.read()

    def teardown(self):
        self.agent.call("tabs_close", tabId=self.page.id)

    def lines(self):
        return [(self.visit, *line) for line in self.page.js("truth()")]

    def take_clicks(self):
        return self.page.js("seen.splice(0).filter((e) => e.type === 'click').map((e) => e.id)")

    def note(self, ref, line):
        assert self.shown.setdefault(ref, line) == line, "one number for two lines"
        assert list(self.shown.values()).count(line) == 1, "an unchanged element got a new number"

    def recent(self, at):
        refs = list(self.shown)[-8:]
        return refs[at % len(refs)]

    def act_on(self, ref):
        line, lines = self.shown[ref], self.lines()
        answer = self.agent.answer("click", tabId=self.page.id, ref=ref)
        assert answer.is_error == (line not in lines) == (f"{ref} is stale" in answer.text), answer.text
        assert self.take_clicks() == ([] if answer.is_error else [line[1]])
        self.tally["refused" if answer.is_error else "clicked"] += 1
        if answer.is_error and (now := [other for other in lines if other[:2] == line[:2]]):
            self.note(refs_of(answer.text)[0], now[0])

    def end_visit(self):
        self.visit += 1
        self.act_on(self.recent(-1))
        self.read()

    @rule()
    def read(self):
        for ref, line in zip(refs_of(self.page.read()), self.lines(), strict=True):
            self.note(ref, line)

    @rule(at=pick)
    def act(self, at):
        self.act_on(self.recent(at))

    @rule(changes=st.lists(st.tuples(st.sampled_from(CHANGES), pick), min_size=1, max_size=3))
    def mutate(self, changes):
        self.page.js(f"void [{', '.join(f'changes.{change}({at})' for change, at in changes)}]")
        for at in range(-3, 0):
            self.act_on(self.recent(at))

    @rule(at=pick)
    def cancel(self, at):
        ref = self.recent(at)
        allowed = [[], [self.shown[ref][1]]] if self.shown[ref] in self.lines() else [[]]
        self.agent.start("click", tabId=self.page.id, ref=ref).cancel()
        self.page.call("wait", seconds=0.03)
        assert self.take_clicks() in allowed

    @rule(how=st.sampled_from(["reload", "restore", "push", "close tab"]))
    def leave(self, how):
        if how == "push":
            self.page.js(f"history.pushState(0, '', '#/{self.visit}')")
        elif how == "close tab":
            self.teardown()
            self.page = Page(self.chrome, self.agent, self.url)
        else:
            for url in ["reload"] if how == "reload" else [self.elsewhere, "back"]:
                self.page.call("navigate", url=url)
        self.end_visit()

    @precondition(lambda self: not self.restarts)
    @rule()
    def restart_host(self):
        self.restarts += 1
        self.tally["restarts"] += 1
        self.chrome.kill_host()
        self.end_visit()


def test_no_ref_reaches_another_element_and_no_good_ref_is_refused(tmp_path, site):
    tally = dict.fromkeys(["clicked", "refused", "restarts"], 0)
    examples = int(os.environ.get("REF_EXAMPLES", 3))
    with Chrome(tmp_path) as chrome, Agent(chrome.home) as agent:
        run_state_machine_as_test(
            lambda: RefLifecycle(chrome, agent, site, tally),
            settings=settings(max_examples=examples, stateful_step_count=15, phases=[Phase.generate]),
        )
    assert all(tally.values()), tally
