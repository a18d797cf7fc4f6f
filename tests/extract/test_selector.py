import json

from tests.support.agent import Agent


def select(page, selector, **args):
    result = page.call("browser_extract", selector=selector, **args)
    assert len(result) < 24_000
    return json.loads(result)


def test_matches_have_whole_addresses_live_values_and_issued_refs(open_page, site):
    page = open_page(f"""<a class=x href="../docs?page=2" title="{"t" * 900}">Read <b>more</b><i hidden>no</i></a>
        <a class=x hidden href="/{"a" * 5000}">[ref_1] Gone</a><img src="data:image/png;base64,{"A" * 9000}">
        <input id=city aria-label=City value=Oslo><button>Go</button>
        <form id=odd><input name=id><input name=matches><input name=childElementCount></form>""")
    first, second = select(page, "a.x", attributes=["href", "title"])["matches"]
    assert first.pop("ref") == page.ref("Read more")
    attrs = {"href": site.url("/docs?page=2"), "title": "t" * 199 + "…"}
    assert first == {"tag": "a", "text": "Read more", "attrs": attrs, "children_count": 2, "visible": True}
    assert second == {
        "tag": "a",
        "text": "[ref_1] Gone",
        "attrs": {"href": site.url("/" + "a" * 5000)},
        "children_count": 0,
        "visible": False,
    }
    assert "[ref_1]" not in page.call("browser_extract", selector="a.x")
    assert select(page, "img")["matches"][0]["attrs"]["src"].startswith("[omitted")
    page.js("(city.value = 'Bergen', document.querySelector('button').textContent = 'Delete')")
    (city,) = select(page, "#city", attributes="value", include_text=False)["matches"]
    assert city["attrs"] == {"value": "Bergen"}
    assert "text" not in city
    assert "ref" not in select(page, "button")["matches"][0]
    (form,) = select(page, "form")["matches"]
    assert (form["attrs"], form["children_count"]) == ({"id": "odd"}, 3)
    page.js(
        "void (odd.innerHTML = `<p>${'<br> '.repeat(7000)}needle</p><p hidden>${'<br> '.repeat(7000)}pin`)"
    )
    assert [match["text"] for match in select(page, "#odd p")["matches"]] == ["needle", "pin"]
    assert select(page, ".absent") == {"total": 0, "matches": []}


def test_pages_run_through_shadow_roots_and_frames_but_not_denied_ones(open_page, site, chrome):
    framed, denied = site.page("<li>framed", host="b.test"), site.page("<li>private", host="bank.test")
    page = open_page(f"""{"".join(f"<li>{number} {'x' * 290}" for number in range(120))}</li>
        <div id=a></div><span id=b></span><iframe src={framed}></iframe><iframe src={denied}></iframe>
        <iframe hidden srcdoc="<li>unseen"></iframe>
        <script>a.attachShadow({{mode: "open"}}).innerHTML = "<li>open";
        b.attachShadow({{mode: "closed"}}).innerHTML = "<li>closed"</script>""")
    chrome.write_settings(safety={"deny": ["bank.test"]})
    matches, cursor = [], 0
    while cursor is not None:
        result = select(page, "li", cursor=cursor, max_results=1000)
        assert (result["total"], result["frames_left_out"]) == (124, ["refused by policy"])
        matches += result["matches"]
        cursor = result.get("next_cursor")
    texts = [match["text"].split()[0] for match in matches]
    assert texts == [*map(str, range(120)), "open", "closed", "framed", "unseen"]
    assert [match["visible"] for match in matches[-2:]] == [True, False]
    assert select(page, "li", cursor=122, max_results=1)["matches"][0]["frame"] == framed
    assert "next_cursor: 50" in page.call("browser_extract", selector="li")
    assert "private" not in page.call("browser_extract", from_end=True)


def test_no_secret_shows_by_any_attribute(open_page):
    page = open_page("""<meta name=csrf-token content=SECRETmeta><meta name=description content="A shop">
        <input type=hidden name=authenticity_token value=SECREThidden><input type=hidden name=page value=2>
        <input type=password value=SECRETpass data-last=SECRETpass><input autocomplete=cc-number value=SECRETcard>
        <div hidden><textarea name=recovery_code>SECRETcode</textarea></div>
        <div contenteditable style=-webkit-text-security:disc><b>SECRETedit</b></div><p data-api-key=SECRETkey>Page 2
        <a href="http://ann:SECRETbasic@x.test/out?t=SECREThidden">Out</a>
        <div data-props='{"accessToken":"SECRETprop"}'></div><script>window.config = {csrf: "SECRETscript"}</script>
        <iframe srcdoc="<input type=hidden value=SECRETframed>"></iframe>
        <noscript><input type=hidden value=SECRETnoscript></noscript>""")
    names = ["VALUE", "content", "data-last", "data-api-key", "data-props", "href", "srcdoc"]
    for attributes in ([], names):
        result = page.call("browser_extract", selector="*", attributes=attributes)
        assert "SECRET" not in result
        assert "A shop" in result
        assert "Page 2" in result
    assert select(page, "[type=password]")["matches"][0]["attrs"]["value"] == "[redacted]"
    for probe in ("input[value^=S]", "input[v\\61lue ^= Z]", ":has([content*=meta])"):
        assert "holds a secret" in page.fails("browser_extract", selector=probe)


def test_no_selector_spells_out_a_secret(open_page):
    page = open_page("""<input type=hidden name=csrf value=plum1234><button>Go</button><input type=submit value=Pay>
        <select id=Month aria-label=Month autocomplete=cc-exp-month><option>01<option selected>07</select>
        <select id=size><option>S<option selected>L</select><input type=checkbox checked>""")
    for probe in (
        "option:checked",
        "#Month :not(:CHECKED)",
        "select:has(> [selected]) + *",
        ":scope option:default",
        "option:nth-child(n of :checked)",
        '[a="/*"], [value^=p], [b="*/"]',
        "input:not([type=submit])[*|VALUE$='4'",
    ):
        assert "holds a secret" in page.fails("browser_extract", selector=probe), probe
    for harmless in ("#size option:checked", "input:checked", "input[type=submit][value^=P]"):
        assert select(page, harmless)["total"] == 1
    options = select(page, "option", attributes=["selected"])["matches"]
    assert [each["attrs"].get("selected") for each in options] == ["[redacted]", "[redacted]", None, "true"]
    assert "(selected)" not in page.call("browser_extract", target_ref=page.ref("Month"))


def test_nor_does_one_that_clicks_or_types(chrome, site):
    url = site.page("<input type=hidden name=csrf value=plum1234><button>Go</button><input>")
    with Agent(chrome.home, "--tools", "workbench") as agent:
        agent.call("browser_create_tab", url=url)
        for guess in ("pl", "zz"):
            assert "holds a secret" in agent.fails(
                "browser_click", selector=f"input[value^={guess}] + button"
            )
        assert "holds a secret" in agent.fails("browser_type", selector="[value*=um] ~ input", text="a")
