import json
import struct
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hailhost.errors import BadArguments, BadFrame, OverLimit
from hailhost.wire import framing, messages

json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=8,
)
json_objects = st.dictionaries(st.text(max_size=4), json_values, max_size=3)
numbers = st.integers(0, 2**31)
wire_messages = st.one_of(
    st.builds(messages.Hello, numbers, st.text(), st.text(), workbench=st.none() | st.text()),
    st.builds(messages.Request, numbers, st.text(), json_objects, st.just(1.5)),
    st.builds(messages.Result, numbers, st.text(), st.booleans(), st.none() | st.builds(messages.Image)),
    st.builds(messages.Cancel, numbers),
    st.builds(messages.SettingsChanged),
)
cut_lists = st.lists(st.integers(0, 400), max_size=30)


def frames_of(reader, data, cuts):
    frames = []
    edges = [0, *sorted(cut % (len(data) + 1) for cut in cuts), len(data)]
    for start, end in pairwise(edges):
        reader.feed(data[start:end])
        frames += iter(reader.next_frame, None)
    return frames


@given(st.lists(wire_messages, max_size=4), cut_lists | st.just(range(2000)))
def test_socket_messages_survive_any_split(sent, cuts):
    reader = framing.socket_reader()
    data = b"".join(framing.socket_frame(messages.encode(message)) for message in sent)
    assert [messages.decode(frame) for frame in frames_of(reader, data, cuts)] == sent
    reader.end()


@given(st.lists(json_objects, max_size=4), cut_lists | st.just(range(2000)))
def test_native_messages_survive_any_split(sent, cuts):
    reader = framing.native_reader()
    data = b"".join(frame for message in sent for frame in framing.native_frames(message))
    assert [json.loads(frame) for frame in frames_of(reader, data, cuts)] == sent
    reader.end()


@given(st.binary(min_size=1, max_size=40), st.data())
def test_an_end_inside_a_frame_is_an_error_and_loses_no_whole_frame(payload, data):
    frame = framing.socket_frame(payload)
    reader = framing.socket_reader()
    trailing = frame[: data.draw(st.integers(1, len(frame) - 1))]
    assert frames_of(reader, frame + trailing, []) == [payload]
    with pytest.raises(BadFrame, match="truncated"):
        reader.end()


@pytest.mark.parametrize(
    ("reader", "header"),
    [
        (framing.socket_reader, struct.pack("!I", framing.SOCKET_LIMIT + 1)),
        (framing.native_reader, struct.pack("=I", framing.FROM_CHROME_LIMIT + 1)),
    ],
)
def test_an_oversized_frame_is_refused_by_its_header(reader, header):
    with pytest.raises(BadFrame, match="over the limit"):
        frames_of(reader(), header, [])


def test_an_oversized_message_is_not_sent():
    with pytest.raises(OverLimit, match="32 MiB"):
        framing.socket_frame(bytes(framing.SOCKET_LIMIT + 1))


@pytest.mark.parametrize("filler", ["a", '"', "\\", "雹", "😀"])
@pytest.mark.parametrize("length", [framing.TO_CHROME_LIMIT - 11, framing.TO_CHROME_LIMIT - 10])
def test_no_frame_toward_chrome_is_over_its_limit(filler, length):
    message = {"text": filler * length}
    frames = [frame[4:] for frame in framing.native_frames(message)]
    assert max(map(len, frames)) <= 1_048_576
    parts = [json.loads(frame) for frame in frames]
    if len(parts) == 1:
        assert parts == [message]
    else:
        assert [part["more"] for part in parts] == [True] * (len(parts) - 1) + [False]
        assert json.loads("".join(part["chunk"] for part in parts)) == message


@given(st.binary(max_size=30))
def test_garbage_is_a_bad_frame(payload):
    with pytest.raises(BadFrame):
        messages.decode(payload)


def test_what_msgpack_cannot_carry_is_replaced_or_named():
    assert messages.decode(messages.encode(messages.Result(1, "a\ud800b"))).text == "a?b"
    with pytest.raises(BadArguments, match="too large a number"):
        messages.encode(messages.Request(1, "click", {"x": 10**30}))
