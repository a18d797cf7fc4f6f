import json
from urllib.parse import quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hailhost.agent.values import Field, Values
from hailhost.errors import BadArguments


def matched(names, labels):
    fields = [Field(label, *label.split(" in "), secret="assword" in label) for label in labels]
    return Values({name: f"value of {name}" for name in names}).match(fields)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("email", "E-mail address *"),
        ("email", "Work email"),
        ("email", "Confirm your email"),
        ("firstName", "Given name"),
        ("last_name", "Surname (required)"),
        ("name", "Full name"),
        ("zip", "Postal code"),
        ("pwd", "Password"),
        ("search term", "Search"),
        ("Straße", "STRASSE"),
        ("氏名", "氏名："),
    ],
)
def test_a_value_fits_its_field(name, label):
    assert matched([name, "other"], [label, "Comment"]) == {label: name}


@pytest.mark.parametrize(
    ("names", "labels", "expected"),
    [
        (["name"], ["Company name", "Username"], {}),
        (["first name"], ["Name", "Last name"], {}),
        (["email"], ["Email", "Friend's email"], {"Email": "email"}),
        (["email"], ["Work email", "Home email"], {}),
        (["home email", "work email"], ["Email"], {}),
        (["password"], ["Old password", "New password"], {}),
        (["secret"], ["Secret question"], {}),
        (["x"], [""], {}),
        (
            ["city", "billing city"],
            ["City in Billing", "City in Shipping"],
            {"City in Billing": "billing city", "City in Shipping": "city"},
        ),
        (
            ["password"],
            ["New password", "Repeat new password"],
            {"New password": "password", "Repeat new password": "password"},
        ),
    ],
)
def test_doubt_matches_nothing(names, labels, expected):
    assert matched(names, labels) == expected


def test_a_value_placed_on_one_page_is_not_stretched_to_the_next():
    values = Values({"email": "a@example.com"})
    assert values.match([Field(1, "Email")]) == {1: "email"}
    assert values.match([Field(2, "Friend's email")]) == {}


def test_a_value_turns_secret_when_its_field_is():
    values = Values({"Memorable word": "rosebud", "Town": "Leeds"})
    values.match([Field(1, "Memorable word", secret=True), Field(2, "Town")])
    assert values.redact("rosebud in Leeds") == "[redacted] in Leeds"
    assert values.placeholders(secret_too=False) == "{{Town}}"
    assert (values.name_of("leeds"), values.name_of("rosebud")) == ("Town", None)


def test_reformatted_and_short_secrets():
    values = Values({"card": "4111111111111111", "CVV": "123"})
    assert (
        values.redact("4111 1111 1111 1111, 123, [ref_123] 51234")
        == "[redacted], [redacted], [ref_123] 51234"
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(min_size=6).filter(str.strip))
def test_no_spelling_of_a_secret_survives(secret):
    values = Values({"password": secret})
    for spelling in (secret, quote_plus(secret), json.dumps(secret, ensure_ascii=False)[1:-1]):
        assert values.redact(spelling) == "[redacted]"


def test_a_secret_that_was_cut_or_echoed_while_it_was_typed():
    values = Values({"token": "rosebud!"})
    assert values.redact("rosebud roseb… rose") == "[redacted] [redacted] rose"


def test_placeholders():
    values = Values({"Password": "hunter2!", "town": "{{Password}}"})
    assert values.fill_in("{{ password }}", Field(1, "Key", secret=True)) == "hunter2!"
    assert values.fill_in("{{Password}}", Field(1, "Password")) == "hunter2!"
    assert values.fill_in("in {{town}}", Field(1, "Search")) == "in {{Password}}"
    for field in (Field(1, "Comment"), None):
        with pytest.raises(BadArguments, match="only into its own field"):
            values.fill_in("{{Password}}", field)
    with pytest.raises(BadArguments, match=r"no value \{\{city\}\}.*\{\{town\}\}"):
        values.fill_in("{{city}}")
