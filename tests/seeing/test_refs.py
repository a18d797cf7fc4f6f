"""What ends a ref besides a change of its line, and what does not."""

import pytest

from tests.seeing.lines import refs_of
from tests.support.agent import ref_in
from tests.support.waiting import eventually

VIRTUAL_LIST = """<div id=box style="height:90px;overflow:auto"><div style="height:30000px;position:relative">
  <div><span></span> <button>Open</button></div><div><span></span> <button>Open</button></div>
  <div><span></span> <button>Open</button></div></div></div>
<script>
  const draw = () => [...box.firstChild.children].forEach((row, slot) => {
    const at = Math.floor(box.scrollTop / 30) + slot;
    row.style.cssText = `position:absolute;top:${at * 30}px`;
    row.firstChild.textContent = `Customer ${at}`;
    row.lastChild.id = `open${at}`;
  });
  box.onscroll = draw; draw();
</script>"""


def test_a_recycled_row_is_refused_until_it_shows_its_record_again(open_page):
    page = open_page(VIRTUAL_LIST)
    ref = page.ref('"Customer 1"')
    page.js("box.scrollTop = 3000, draw()")
    refusal = page.fails("click", ref=ref, allowChanged=True)
    assert 'button "Open" in "Customer 101"' in refusal
    page.call("click", ref=ref_in(refusal, "Customer 101"))
    page.js("box.scrollTop = 0, draw()")
    assert page.ref('"Customer 1"') == ref
    page.call("click", ref=ref)
    assert page.clicked() == ["open101", "open1"]


def test_a_row_that_is_recycled_by_scrolling_to_it_is_refused(open_page):
    page = open_page("""<div style=height:3000px></div><li><b id=who>Bob</b> <button>Open</button><li><b>Al</b>
        <button>Open</button><script>onpointermove = onscroll = () => who.textContent = "Cy"</script>""")
    assert "stale" in page.fails("click", ref=page.ref('in "Bob"'))
    assert page.clicked() == []


@pytest.mark.parametrize(
    ("field", "tool", "args"),
    [
        ("<input aria-label=Note value=a>", "type", {"text": "b"}),
        ("<select aria-label=Note><option>a<option>b</select>", "select_option", {"option": "b"}),
    ],
)
def test_so_is_a_field_in_such_a_row(open_page, field, tool, args):
    page = open_page(f"""<div style=height:3000px></div><li><b id=who>Bob</b> {field}<li><b>Al</b> {field}
        <script>onscroll = () => who.textContent = "Cy"</script>""")
    assert "stale" in page.fails(tool, ref=page.ref('in "Bob"'), **args)
    assert page.js("who.nextElementSibling.value") == "a"


def test_allow_changed_waives_the_name_alone(open_page):
    page = open_page("<button id=b>Resend in 9</button>")
    ref = page.ref("Resend")
    page.js("b.textContent = 'Resend in 8'")
    assert 'button "Resend in 8"' in page.fails("click", ref=ref)
    page.call("click", ref=ref, allowChanged=True)
    page.js("b.role = 'link'")
    assert 'link "Resend in 8"' in page.fails("click", ref=ref, allowChanged=True)
    page.js("b.role = null, b.replaceWith(b.cloneNode(true))")
    assert "was removed" in page.fails("click", ref=ref, allowChanged=True)
    assert page.clicked() == ["b"]


def test_a_hidden_element_keeps_its_ref(open_page):
    page = open_page("<ul id=menu><li>Bob <button id=b><b>Edit</b></button></ul>")
    ref = page.ref("Edit")
    page.js("menu.hidden = true")
    assert "not visible" in page.fails("read_page", ref=ref)
    page.js("menu.hidden = false")
    page.call("click", ref=ref)
    assert page.ref("Edit") == ref


def test_a_change_of_path_or_route_ends_refs_and_one_of_query_or_anchor_does_not(open_page):
    page = open_page("<button id=b>Go</button>")
    ref = page.ref("Go")
    for script in ("history.pushState(0, '', '?page=2')", "location.hash = 'top'"):
        page.js(script)
        assert page.ref("Go") == ref
    for script in (
        "history.pushState(0, '', '/other')",
        "history.replaceState(0, '', '/third')",
        "location.hash = '/users/1'",
        "location.hash = '!/users/2'",
        "history.pushState(0, '', '/away'), history.replaceState(0, '', '/third#!/users/2')",
        "new Promise((done) => { onpopstate = () => done(); history.go(-2) })",
    ):
        page.js(script)
        assert "stale" in page.fails("click", ref=ref), script
        ref, old = page.ref("Go"), ref
        assert ref != old
    assert page.clicked() == []


def test_a_route_that_leaves_and_returns_as_the_pointer_arrives_stops_the_click(open_page):
    detour = (
        "const home = location.href; history.pushState(0, '', '/away'); history.replaceState(0, '', home)"
    )
    page = open_page(f'<button onpointerover="{detour}">Go</button>')
    page.fails("click", ref=page.ref("Go"))
    assert page.clicked() == []


def test_a_load_or_a_restore_ends_the_refs_of_every_frame(open_page, site):
    frames = "".join(
        f"<iframe src={site.page(f'<button onclick=this.append(1)>{name}</button>', host=host)}></iframe>"
        for name, host in (("Near", "127.0.0.1"), ("Far", "b.test"))
    )
    page = open_page(
        f"<button id=first>Top</button>{frames}<script>onpageshow = (e) => window.restored = e.persisted</script>"
    )
    seen = refs_of(page.read())
    for steps in (["reload"], [site.page("<button>Top</button>", host="c.test"), "back"]):
        for url in steps:
            page.call("navigate", url=url)
        for ref in seen[-3:]:
            assert "stale" in page.fails("click", ref=ref)
        fresh = eventually(lambda: len(refs := refs_of(page.read())) == 3 and refs, "the frames")
        assert not set(fresh) & set(seen)
        seen += fresh
    assert page.js("restored")
    for ref in seen[-3:]:
        page.call("click", ref=ref)
    assert page.clicked() == ["first"]
    assert page.call("get_page_text").split()[-2:] == ["Near1", "Far1"]


def test_a_frames_navigation_ends_its_refs_alone(open_page, site):
    hosts = ("127.0.0.1", "127.0.0.1", "b.test", "c.test", "127.0.0.1")
    first, *later = (site.page("<button>Inner</button>", host=host) for host in hosts)
    page = open_page(f"<button>Top</button><iframe id=f src={first}></iframe>")
    top, inner = refs_of(page.read())
    for url in later:
        page.js(f"new Promise((done) => {{ f.onload = () => done(); f.src = '{url}' }})")
        assert "stale" in page.fails("click", ref=inner)
        refs = refs_of(page.read())
        assert refs[0] == top and refs[1] != inner
        inner = refs[1]
    page.js("f.contentWindow.history.pushState(0, '', '/moved')")
    assert "stale" in page.fails("click", ref=inner)
    inner = page.ref("Inner")
    page.js("f.remove()")
    assert "stale" in page.fails("click", ref=inner)
    page.call("click", ref=top)


def test_a_ref_belongs_to_its_tab(open_page):
    one, two = open_page("<button>Go</button>"), open_page("<button>Go</button>")
    assert one.ref("Go") != two.ref("Go")
    assert "another tab" in two.fails("click", ref=one.ref("Go"))
    assert one.clicked() == two.clicked() == []


def test_a_debugger_detach_ends_refs(chrome, agent, site):
    url = site.page("<button>Go</button>")
    tab = chrome.open_as_person(url)
    agent.call("tabs_select", tabId=tab)
    ref = ref_in(agent.call("read_page"), "Go")
    # The document stays, with our scripts in it: only the debugger comes and goes.
    chrome.evaluate(chrome.target_of(tab), "window.stayed = true")
    agent.call("tabs_create")
    chrome.in_worker(f"chrome.debugger.detach({{tabId: {tab}}}).catch(() => {{}})")
    fresh = eventually(lambda: refs_of(agent.answer("read_page", tabId=tab).text), "the page")
    assert ref not in fresh
    assert "stale" in agent.fails("click", tabId=tab, ref=ref)
    agent.call("click", tabId=tab, ref=fresh[0])
    assert chrome.evaluate(chrome.target_of(tab), "stayed")
