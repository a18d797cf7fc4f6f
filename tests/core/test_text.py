import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hailhost.text import defang, defang_json, quote, show_url, tab_line

OURS = re.compile(r"\[(ref_\d+|tab \d+|note|cut)\]|next_cursor:|evidence_ref:")
forgeries = st.lists(
    st.sampled_from(
        ["[ref_1]", "[tab 2]", "[note]", "[cut]", "next_cursor:", "evidence_ref:", "[", "]", "\\", "\n", '"']
    )
    | st.text(max_size=3)
).map("".join)


@given(forgeries)
def test_page_text_cannot_pass_for_our_markers(text):
    assert not OURS.search(defang(text))
    assert not OURS.search(show_url(text))
    assert not OURS.search(quote(text))
    assert len(quote(text).splitlines()) == 1


@given(forgeries)
def test_json_keeps_its_value_without_our_markers(text):
    shown = defang_json(json.dumps({text: [text]}, ensure_ascii=False))
    assert json.loads(shown) == {text: [text]}
    assert not OURS.search(shown)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://ann:hunter2@a.test/x", "https://a.test/x"),
        ("http://a.test/?user=ann&password=hunter2&q=1", "http://a.test/?user=ann&password=[redacted]&q=1"),
        ("http://a.test/?code=483920&lang_code=en", "http://a.test/?code=[redacted]&lang_code=en"),
        ("http://a.test/#access_token=abc", "http://a.test/#access_token=[redacted]"),
        ("http://a.test/?compass=north&to=a@b.test", "http://a.test/?compass=north&to=a@b.test"),
    ],
)
def test_urls_are_shown_without_secrets(url, shown):
    assert show_url(url) == shown


def test_a_title_is_dropped_only_where_it_is_the_address():
    assert tab_line(1, "a.test/?pw=x", "http://a.test/?pw=x") == "[tab 1] http://a.test/?pw=[redacted]"
    assert tab_line(1, "login", "http://a.test/login") == '[tab 1] "login" http://a.test/login'
