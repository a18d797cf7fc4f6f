import pytest

from tests.support.agent import ref_in

GAP = "<div style='height:2000px'></div>"


def test_buttons_counts_and_modifiers(open_either):
    page = open_either("<button id=b>Go</button>")
    ref = page.ref("Go")
    assert 'Clicked button "Go"' in page.call("click", ref=ref)
    page.call("click", ref=ref, clickCount=2)
    page.call("click", ref=ref, clickCount=3, modifiers="ctrl+shift")
    page.call("click", ref=ref, button="middle")
    page.call("click", ref=ref, button="right")
    page.call("click", x=20, y=18)
    clicks = [(click["detail"], click["held"]) for click in page.seen("click")]
    assert clicks == [(1, []), (1, []), (2, []), *((n, ["ctrl", "shift"]) for n in (1, 2, 3)), (1, [])]
    assert page.clicked() == ["b"] * 7
    assert [event["button"] for event in page.seen("auxclick")] == [1, 2]
    assert [(event["id"], event["trusted"]) for event in page.seen("contextmenu")] == [("b", True)]


def test_hover_reports_what_appeared(open_either):
    page = open_either("""<style>#tip{display:none} #m:hover #tip{display:block}</style>
      <div id=m><button id=b>Menu</button><a id=tip href=#x>Profile</a></div>""")
    link = ref_in(page.call("hover", ref=page.ref("Menu")), "Profile")
    page.call("click", ref=link)
    assert page.clicked() == ["tip"]
    assert "Left" in page.call("hover", x=600, y=500)


REACHABLE = {
    "sticky bars": f"""<div style="position:fixed;inset:0 0 30% 0;background:#ccc">Bar</div>{GAP}<button id=t>Target</button>{GAP}""",
    "sticky column": """<div style="width:400px;overflow:auto;white-space:nowrap" id=s>
      <span style="position:sticky;left:0;display:inline-block;width:220px;height:30px;background:#ccc">Name</span>
      <button id=t>Target</button><span style="display:inline-block;width:900px"></span></div><script>s.scrollLeft = 800</script>""",
    "inner scrollers": f"""{GAP}<div style="height:200px;overflow:auto">{GAP}
      <div style="height:100px;overflow:auto">{GAP}<button id=t>Target</button></div></div>""",
    "smooth scrolling": f"<style>html{{scroll-behavior:smooth}}</style>{GAP}<button id=t>Target</button>",
    "wrapped link": """<p style="width:300px;font:16px/40px monospace">xxxxxxxxxxxxxxxxxxxxxx <a id=t href=#a>Target link</a> yyyyyyyyyyyyyyyyy""",
    "half covered": """<button id=t style="width:200px">Target</button><div style="position:absolute;left:0;top:0;width:170px;height:50px"></div>""",
    "control in the middle": """<div id=t role=option aria-label=Target style="width:200px;text-align:center">A<button>Delete</button>B</div>""",
    "taller than the screen": "<button id=t style='height:5000px'>Target</button>",
    "sliding in": """<style>@keyframes in{from{margin-left:600px}}</style><button id=t>Target</button>
      <script>window.before = () => t.style.animation = "in .4s"</script>""",
    "cover that leaves": """<button id=t>Target</button><div id=c hidden style="position:fixed;inset:0"></div>
      <script>window.before = () => { c.hidden = false; setTimeout(() => c.remove(), 300) }</script>""",
    "enabled soon": """<button id=t>Target</button>
      <script>window.before = () => { t.disabled = true; setTimeout(() => t.disabled = false, 300) }</script>""",
    "moves on hover": """<button id=t onmouseover="this.style.marginTop = '80px'; o.hidden = false">Target</button>
      <button id=o hidden style="position:absolute;left:0;top:0;width:200px;height:50px">Other</button>""",
    "shifts on the press": """<button id=o hidden style="display:none;width:200px;height:60px">Other</button>
      <button id=t onmousedown="o.style.display = 'block'">Target</button>""",
    "modal in an inert page": "<div inert><dialog id=d><button id=t>Target</button></dialog></div><script>d.showModal()</script>",
    "open shadow root": """<div id=h></div><script>h.attachShadow({mode: "open"}).innerHTML = "<button id=t>Target</button>"</script>""",
}


@pytest.mark.parametrize("kind", REACHABLE)
def test_target_gets_exactly_one_whole_click(open_page, kind):
    page = open_page(REACHABLE[kind])
    ref = page.ref("Target")
    page.js("window.before?.()")
    page.call("click", ref=ref)
    events = page.seen("pointerdown", "mousedown", "mouseup", "click")
    assert [(event["type"], event["id"], event["trusted"]) for event in events] == [
        (kind, "t", True) for kind in ("pointerdown", "mousedown", "mouseup", "click")
    ]


REFUSED = {
    "Accept cookies": """<button>Target</button><div id=c hidden style="position:fixed;inset:0;background:#0008">Accept cookies</div>
      <script>before = () => c.hidden = false</script>""",
    "Sign in": "<button>Target</button><dialog id=d>Sign in</dialog><script>before = () => d.showModal()</script>",
    "disabled": "<fieldset disabled><button>Target</button></fieldset>",
    "keeps moving": """<style>@keyframes run{to{margin-left:900px}}</style>
      <button style="animation:run 1s linear infinite">Target</button>""",
    "not visible": "<button id=t>Target</button><script>before = () => t.hidden = true</script>",
    "now reads:\n": """<button onmouseover="this.textContent = 'Delete all'">Target</button>""",
    "removed": """<button onmouseover="this.outerHTML = '<button>Delete all</button>'">Target</button>""",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusal_names_its_reason_and_nothing_is_pressed(open_page, reason):
    page = open_page(REFUSED[reason])
    ref = page.ref("Target")
    page.js("window.before?.()")
    assert reason in page.fails("click", ref=ref)
    assert page.seen("pointerdown", "mousedown", "mouseup", "click") == []


def test_cover_that_comes_with_the_press_gets_no_release_and_it_is_no_success(open_page):
    page = open_page("""<button id=t onmousedown="ad.hidden = false">Target</button>
      <button id=ad hidden style="position:fixed;left:0;top:0;width:300px;height:99px">Buy</button>""")
    assert "not clicked" in page.fails("click", ref=page.ref("Target"))
    assert page.seen("mouseup", "click") == []


def test_menus_and_suggestions_that_act_on_the_press_are_successes(open_page):
    page = open_page("""<button aria-haspopup=menu onpointerdown="item.hidden = false">Open</button>
      <div id=item role=option hidden style="position:fixed;left:0;top:0;width:300px;height:99px"
        onmousedown="this.remove()">Item</div>""")
    item = ref_in(page.call("click", ref=page.ref("Open")), "Item")
    assert page.seen("mouseup", "click") == []
    assert "Pressed" in page.call("click", ref=item)
    assert page.js("window.item") is None


def test_row_recycled_between_press_and_release_is_not_clicked(open_page):
    page = open_page("""<table><tr><td id=who>Bob<td><button onmousedown="who.textContent = 'Eve'">Delete</button>
      <tr><td>Al<td><button>Delete</button></table>""")
    assert "not clicked" in page.fails("click", ref=page.ref('in "Bob"'))
    assert page.clicked() == []


def test_row_recycled_by_the_scroll_to_it_is_refused(open_page):
    rows = "".join(f"<li style='height:90px'><span>User {n}</span> <button>Delete</button>" for n in range(5))
    page = open_page(f"""<ul id=list style="height:100px;overflow:auto">{rows}</ul><script>
      list.onscroll = () => list.querySelectorAll("span").forEach((name, n) => name.textContent = "Guest " + n)</script>""")
    assert 'in "Guest 4"' in page.fails("click", ref=page.ref('in "User 4"'))
    assert page.clicked() == []


def test_allow_changed_waives_the_name(open_page):
    page = open_page("<button id=t>Send in 5</button>")
    ref = page.ref("Send")
    page.js("t.textContent = 'Send in 4'")
    assert "Send in 4" in page.fails("click", ref=ref)
    page.call("click", ref=ref, allowChanged=True)
    assert page.clicked() == ["t"]


def test_hidden_inputs_are_reached_through_their_labels(open_page):
    page = open_page("""<input id=a type=checkbox style="display:none"><label for=a>Gone</label>
      <label><input id=b type=radio style="position:absolute;opacity:0;width:1px;height:1px">Tiny</label>
      <label><input id=c type=checkbox hidden>I accept <a href=#terms>the long terms of this service</a></label>
      <span style="position:relative"><input id=d type=checkbox aria-label=Dressed>
        <label for=d style="position:absolute;inset:0;background:red"></label></span>""")
    text = page.read()
    for name in ("Gone", "Tiny", "I accept", "Dressed"):
        assert "checked" in page.call("click", ref=ref_in(text, name))
    assert page.js("[a.checked, b.checked, c.checked, d.checked, location.hash]") == [True] * 4 + [""]


def test_closed_shadow_root_and_a_tab_that_is_one_link(open_page):
    page = open_page("""<div id=h><b>Slotted</b></div><li role=tab style="display:inline-block"><a id=l href=#x>Tab</a></li>
      <script>const root = h.attachShadow({mode: "closed"}); root.innerHTML = "<button><slot></slot></button>";
      root.firstChild.onclick = (e) => window.trusted = e.isTrusted</script>""")
    page.call("click", ref=page.ref("Slotted"))
    assert page.js("trusted") is True
    page.call("click", ref=page.ref('tab "Tab"'))
    assert page.js("location.hash") == "#x"


@pytest.mark.parametrize(
    ("hosts", "style"),
    [
        (("127.0.0.1", "127.0.0.1"), "transform:rotate(20deg) scale(.7)"),
        (("b.test", "c.test"), "transform:rotate(-15deg) scale(.8)"),
        (("b.test", "127.0.0.1"), "zoom:1.3"),
    ],
)
def test_nested_scrolled_and_transformed_frames(open_either, site, hosts, style):
    decoys = "<button>Decoy</button>" * 3
    inner = site.page(
        f"""{GAP}{decoys}<button onclick="this.after('Hit ' + event.isTrusted)" style="font-size:8px">Target</button>{decoys}
        <input aria-label=Field oninput="o.textContent = 'Has ' + this.value"><p id=o></p>{GAP}""",
        host=hosts[1],
    )
    middle = site.page(
        f"{GAP}<iframe src={inner} style='border:9px solid;padding:7px'></iframe>{GAP}", host=hosts[0]
    )
    page = open_either(f"{GAP}<iframe src={middle} width=500 height=300 style='{style}'></iframe>{GAP}")
    text = page.read()
    assert "Hit true" in page.call("click", ref=ref_in(text, 'button "Target"'))
    assert "Has abc" in page.call("type", ref=ref_in(text, "Field"), text="abc")
    assert page.seen("click", "keydown") == []


def test_cover_in_an_outer_frame_is_named(open_page, site):
    inner = site.page("<button>Target</button><input aria-label=Field>", host="b.test")
    page = open_page(
        f"<iframe src={inner}></iframe><div id=c hidden style='position:fixed;inset:0'>Paywall</div>"
    )
    text = page.read()
    page.js("c.hidden = false")
    assert "Paywall" in page.fails("click", ref=ref_in(text, "Target"))
    assert "Paywall" in page.fails("type", ref=ref_in(text, "Field"), text="x")
    assert page.seen("click") == []


def test_click_after_scrolling_misses_the_cross_site_frame_that_was_there(open_page, site):
    inner = site.page("<button style='width:100%;height:2000px'>Ad</button>", host="b.test")
    page = open_page(
        f"<iframe src={inner} style='width:100%;height:100vh'></iframe>{GAP}<button id=t>Target</button>{GAP}"
    )
    page.call("click", ref=page.ref("Target"))
    assert page.clicked() == ["t"]
    assert (
        page.chrome.evaluate(page.chrome.target_at(inner), "seen.filter((e) => e.type !== 'mouseover')") == []
    )
