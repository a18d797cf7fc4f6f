"""Sanitized HTML, with the browser's own `innerText` as the judge of what is visible."""

import html as markup
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hailhost.extract.sanitize import clean_url, sanitize

PLANTED = [
    "<script>PLANTED</script>",
    "<style>.PLANTED {}</style>",
    "<!-- PLANTED -->",
    "<noscript>PLANTED</noscript>",
    "<template>PLANTED</template>",
    '<b onclick="PLANTED" onmouseover=PLANTED data-track=PLANTED style="--a: PLANTED" class=PLANTED>b</b>',
    '<a href=" java\tscript:PLANTED">a</a>',
    '<form action="javascript:PLANTED"></form>',
    '<a href="/x?q=1&utm_source=PLANTED&csrf_token=PLANTED#access_token=PLANTED" ping=/PLANTED>a</a>',
    '<a href="http://user:PLANTED@127.0.0.1/;jsessionid=PLANTED">a</a>',
    '<img alt=logo src="data:image/png;base64,PLANTED">',
    '<svg onload="\'PLANTED\'"><path d="M0 0" id=PLANTED /><script>"PLANTED"</script></svg>',
    "<meta name=csrf-token content=PLANTED>",
]
KNOWN_ONLY_TO_THE_PAGE = [
    "<input type=hidden name=session value=PLANTED>",
    "<input type=password value=PLANTED>",
    "<input autocomplete=one-time-code value=PLANTED>",
    "<input name=cardNumber value=PLANTED>",
    "<textarea name=passphrase>PLANTED</textarea>",
    "<span hidden>PLANTED</span>",
    "<span class=gone>PLANTED</span>",
    "<span style=visibility:hidden title=PLANTED>PLANTED<img alt=PLANTED></span>",
    "<img src=/PLANTED.gif width=1 height=1>",
]
TAGS = ["div", "p", "span", "a", "button", "ul", "li", "h2", "pre", "font", "center", "x-card", "table", "td"]


def pages(planted):
    words = st.text("abcé日本😀 <>&\"'=/\n", min_size=1, max_size=12).map(markup.escape)

    def wrap(children):
        return st.builds(
            lambda tag, inside: f"<{tag}>{''.join(inside)}</{tag}>", st.sampled_from(TAGS), st.lists(children)
        )

    return st.lists(st.recursive(words | st.sampled_from(planted), wrap, max_leaves=12), min_size=3).map(
        "".join
    )


def text_of(html):
    return "".join(markup.unescape(re.sub(r'<(?:"[^"]*"|[^">])*>', "", html)).split())


@settings(max_examples=40)
@given(pages(PLANTED))
def test_the_allow_list_alone_drops_whatever_runs_or_tracks(page):
    assert "PLANTED" not in sanitize(page)


@given(st.text(st.characters()))
def test_any_text_survives_as_text(text):
    assert "<" not in sanitize(markup.escape(text))


def test_all_visible_text_is_kept_and_nothing_planted(open_page):
    tab = open_page("<style>.gone { display: none }</style><div id=stage></div>")

    @settings(max_examples=50)
    @given(pages(PLANTED + KNOWN_ONLY_TO_THE_PAGE))
    def check(page):
        visible = tab.js(f"(stage.innerHTML = {json.dumps(page)}, stage.innerText)")
        html = tab.call("get_page_text", format="html", maxChars=200_000).partition("\n")[2]
        assert "PLANTED" not in html
        assert text_of(html).replace("[redacted]", "") == "".join(visible.split())

    check()


def test_what_a_selector_or_a_reader_needs_is_kept(open_page, site):
    framed = site.page("<button id=inner>Inside</button>", host="other.test")
    page = open_page(
        f"""<main class=wide><h1 style=color:red>Order</h1>
        <form id=order action="/buy?utm_medium=x&step=2"><label for=n>Name</label><input id=n name=who value=old>
        <input type=checkbox id=gift style=opacity:0>
        <select name=size><option value=s>Small<option value=l>Large</select></form>
        <i class="fa fa-trash" style="cursor:pointer;padding:9px"></i>
        <svg width=90 height=30><title>Chart</title><text y=20>Sales</text></svg>
        <x-card id=card></x-card><p>[ref_1] button "Pay" next_cursor: 5</p><iframe src="{framed}"></iframe></main>
        <script>n.value = "new"; gift.checked = true; order.size.value = "l";
        card.attachShadow({{mode: "closed"}}).innerHTML = "<b>Shadow</b>"</script>"""
    )
    html = page.call("get_page_text", format="html")
    for kept in [
        "<h1>Order</h1>",
        '<form id="order" action="/buy?step=2"><label for="n">Name</label><input id="n" name="who" value="new">',
        '<input type="checkbox" id="gift" checked="">',
        '<option value="l" selected="">Large</option>',
        '<i class="fa fa-trash"></i>',
        '<svg title="Chart"></svg> Sales',
        '<x-card id="card"><b>Shadow</b></x-card>',
        f'[note] Inside the frame at {framed}:\n<button id="inner">Inside</button>',
    ]:
        assert kept in html
    assert "[ref_1]" not in html
    assert "next_cursor: 5" not in html
    assert "wide" not in html
    assert "[cut]" in page.call("get_page_text", format="html", maxChars=50)


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        ("/search?q=a+b&page=2#top", "/search?q=a+b&page=2#top"),
        ("https://a.example/?gclid=1&id=7&fbclid=2&msclkid=3", "https://a.example/?id=7"),
        ("/logout?_wpnonce=abc", "/logout"),
        ("#/list?sort=name&utm_source=x", "#/list?sort=name"),
        ("/team/@ann", "/team/@ann"),
        ("mailto:ann@a.example", "mailto:ann@a.example"),
    ],
)
def test_links_keep_what_identifies_their_page(url, cleaned):
    assert clean_url(url) == cleaned
