import re

from tests.support.agent import ref_in

BUTTONS = """<button id=fine>Fine</button><input aria-label=Locked readonly>
<fieldset id=billing disabled><button>Off</button></fieldset>
<p style=position:relative><button>Under</button>
<span id=veil style="position:absolute;inset:0;z-index:7;opacity:0"><i style=display:block;height:99px></i></span></p>
<p style=margin-top:120px><button style=pointer-events:none>Ghost</button>
<div id=box style="overflow:clip;height:10px"><button style=height:40px>Clipped</button></div>
<div id=menu><button><b>Vanishing</b></button></div><div id=pane><button>Asleep</button></div>
<button style=margin-top:3000px>Far</button>"""


def test_inspect_names_the_cause_and_agrees_with_click(open_page, agent):
    page = open_page(BUTTONS)
    lines = page.read()
    page.js("(menu.style.display = 'none', pane.inert = true)")
    for name, reached, findings in [
        ("Fine", True, ["pointer-events: auto"]),
        ("Locked", True, ["It is read-only"]),
        ("Off", False, ["Disabled by the disabled attribute of <fieldset#billing>"]),
        ("Under", False, ["covered by <span#veil>", "finds <i> instead", "z-index: 7; opacity: 0"]),
        ("Ghost", False, ["it has pointer-events: none"]),
        ("Clipped", True, ["Clipped to 25% by: <div#box>", "overflow: clip"]),
        ("Vanishing", False, ["Hidden by: <div#menu>", "display: none"]),
        ("Asleep", False, ["Inert by the attribute of <div#pane>"]),
        ("Far", True, ["after scrolling"]),
    ]:
        ref = ref_in(lines, f'"{name}"')
        scrolled = page.js("scrollY")
        text = page.call("browser_extract", read="inspect", target_ref=ref)
        assert all(finding in text for finding in findings), text
        assert page.js("scrollY") == scrolled
        assert ("A click would reach it" in text) == reached, text
        if reached or name in ("Under", "Ghost"):  # Each refused click waits a second.
            assert agent.answer("click", tabId=page.id, ref=ref).is_error != reached
    page.js("fine.remove()")
    assert "stale" in page.fails("browser_extract", read="inspect", target_ref=ref_in(lines, '"Fine"'))


def test_inspect_sees_a_cover_outside_the_frame(open_page, site):
    framed = site.page("<button>Inner</button>", host="b.test")
    page = open_page(
        f"<iframe src={framed}></iframe><div id=wall style=position:fixed;inset:0>Cookies?</div>"
    )
    ref = page.ref("Inner")
    text = page.call("browser_extract", read="inspect", target_ref=ref)
    assert 'covered by <div#wall> "Cookies?", outside its frame' in text
    page.js("wall.remove()")
    assert "would reach it" in page.call("browser_extract", read="inspect", target_ref=ref)


def test_design_reads_what_is_in_use_from_a_cross_origin_stylesheet(open_page, site):
    css = """:root { --brand: #0a66c2; --gap: 12px } * { margin: 0; padding: 0; border: 0 }
        body { background: #fafafa; color: #222; font: 16px Georgia, serif; width: 600px }
        header { height: 60px; background: #101820; color: #fff } h1 { font-size: 32px }
        main { height: 300px; width: 400px; margin: 0 auto } a { color: #c2185b }
        .card { --lift: 2px; padding: var(--gap); border: 1px solid #ddd; border-radius: 8px;
          box-shadow: 0 2px 4px rgb(0 0 0 / 20%) }
        button { background: var(--brand); color: #fff; font: inherit; padding: 4px; border-radius: 99px }
        .unused, [hidden] { color: #bada55; font-size: 77px }"""
    sheet = site.route("/theme.css", css, type="text/css", host="cdn.test")
    page = open_page(f"""<link rel=stylesheet href={sheet}><header><h1>Acme</h1></header><main>
        <section class=card><h2 style=font-size:20px>Plan</h2>Text <a href=/x>link</a> <button>Buy</button></section>
        <p hidden>Unseen</main>""")
    text = page.call("browser_extract", read="design")
    for planted in [
        "backgrounds: #fafafa (1), #101820 (1)\n",
        "text: #ffffff (2), #222222 (2)\n",
        "links: #c2185b (1)\n",
        "button fills: #0a66c2 (1)\n",
        "borders: #dddddd (1)\n",
        "Font families: Georgia, serif (5)\n",
        "Font sizes: 16px (3), 20px (1), 32px (1)\n",
        "Spacing steps: 4px (1), 12px (1)\n",
        "Corner radii: 8px (1), 99px (1)\n",
        "Shadows: #00000033 0px 2px 4px 0px (1)\n",
        '<header> "Acme" 600x60 at 0,0\n',
        "<main> 400x300 at 100,60\n",
        "Custom properties:\n  --brand: #0a66c2\n  --gap: 12px\nCustom properties on <section.card>:\n  --lift: 2px",
    ]:
        assert planted in text
    assert len(site.requests_to("/theme.css")) == 1
    header = re.search(r"(r\d+) <header>", text)[1]
    region = page.call("browser_extract", read="design", target_ref=header)
    assert "Font sizes: 32px (1)\n" in region
    assert "radii" not in region
    assert "Corner radii: 99px (1)\n" in page.call(
        "browser_extract", read="design", target_ref=page.ref("Buy")
    )
    page.call("navigate", url="reload")
    page.call("browser_extract", read="design")
    assert "stale" in page.fails("browser_extract", read="design", target_ref=header)
