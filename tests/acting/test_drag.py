import pytest

from tests.support.agent import ref_in
from tests.support.waiting import eventually

BOX = "width:120px;height:60px;margin:20px;border:1px solid"
HTML5 = f"""
<div id=card draggable=true style="{BOX}" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>
<button id=wall style="{BOX}">Wall</button>
<div style="height:%dpx"></div>
<div id=bin role=listbox aria-label=Bin style="{BOX}" ondragover="event.preventDefault()"
  ondrop="event.preventDefault(); this.after('Got ' + event.dataTransfer.getData('text/plain'))"></div>
<script>card.ondragend = (e) => window.ended = e.dataTransfer.dropEffect</script>"""
POINTER = f"""
<button id=piece style="position:absolute;left:20px;top:20px;width:40px;height:40px">Piece</button>
<button id=goal style="position:absolute;left:300px;top:200px;{BOX}">Goal</button>
<script>
window.log = []; window.onstart = () => {{}};
let down = false;
piece.onpointerdown = () => {{ down = true; piece.style.zIndex = 1; onstart(); }};
onpointermove = (e) => down && Object.assign(piece.style, {{left: e.clientX - 20 + "px", top: e.clientY - 20 + "px"}});
onpointerup = (e) => {{ log.push(["up", e.isTrusted, document.elementsFromPoint(e.clientX, e.clientY).includes(goal)]); down = false; }};
onpointercancel = () => {{ log.push(["cancel"]); down = false; }};
</script>"""


def drag(page, start, end, how="call"):
    text = page.read()
    return getattr(page, how)("drag", **{"from": ref_in(text, start), "to": ref_in(text, end)})


def test_html5_drop_carries_its_data_to_a_target_off_screen(open_either):
    page = open_either(HTML5 % 2000)
    assert "Got card" in drag(page, "Card", "Bin")
    assert [(drop["id"], drop["trusted"]) for drop in page.seen("drop")] == [("bin", True)]
    assert page.clicked() == []


def test_target_that_accepts_no_drop_is_a_failure_and_the_next_drag_works(open_page):
    page = open_page(HTML5 % 0)
    assert "does not accept" in drag(page, "Card", "Wall", "fails")
    assert page.seen("drop", "click") == []
    assert page.js("ended") == "none"
    assert "Got card" in drag(page, "Card", "Bin")


def test_pointer_drag_ends_on_the_target_and_clicks_nothing(open_either):
    page = open_either(POINTER)
    assert "It moved" in drag(page, "Piece", "Goal")
    assert page.js("log") == [["up", True, True]]
    assert page.clicked() == []


def test_target_that_makes_room_as_the_drag_starts_is_followed(open_page):
    page = open_page(POINTER + "<script>onstart = () => goal.style.top = '400px'</script>")
    drag(page, "Piece", "Goal")
    assert page.js("log") == [["up", True, True]]


def test_target_that_dodges_the_pointer_is_no_success(open_page):
    page = open_page(f"""<main style="height:600px">{POINTER}</main><script>addEventListener("pointermove", (e) => {{
      if (document.elementsFromPoint(e.clientX, e.clientY).includes(goal))
        goal.style.left = goal.offsetLeft > 500 ? "300px" : "800px" }})</script>""")
    assert "kept moving" in drag(page, "Piece", "Goal", "fails")
    assert page.js("log") == [["cancel"]]


def test_target_that_changes_during_the_drag_gets_nothing(open_page):
    page = open_page(POINTER + "<script>onstart = () => goal.textContent = 'Trash'</script>")
    assert "called off" in drag(page, "Piece", "Goal", "fails")
    assert page.js("log") == [["cancel"]]
    assert page.seen("mouseup", "click") == []


def test_coordinates_move_a_slider(open_page):
    page = open_page(
        "<input id=s type=range value=0 style='position:fixed;left:0;top:0;width:216px;margin:0'>"
    )
    page.call("drag", x=8, y=8, toX=158, toY=8)
    assert page.js("s.value") == "75"
    assert [change["trusted"] for change in page.seen("change")] == [True]


def test_sortable_list_whose_rows_make_way(open_page):
    rows = "".join(
        f"<li draggable=true class=row style='height:50px'>{name}" for name in ("Ann", "Bob", "Cy")
    )
    page = open_page(f"""<ul id=list>{rows}</ul><script>
      list.ondragstart = (e) => (window.held = e.target).className = "chosen";
      list.ondragover = (e) => {{
        e.preventDefault();
        const row = e.target, {{top}} = row.getBoundingClientRect();
        if (!row.matches("li") || row === held || row.getAnimations().length) return;
        e.clientY < top + 25 ? row.before(held) : row.after(held);
        const by = top - row.getBoundingClientRect().top;
        if (by) row.animate({{translate: [`0 ${{by}}px`, "0 0"]}}, 150);
      }};
      </script>""")
    drag(page, "Ann", "Cy")
    assert page.js("[...list.children].map((row) => row.textContent)") == ["Bob", "Cy", "Ann"]
    drag(page, "Ann", "Bob")
    assert page.js("[...list.children].map((row) => row.textContent)") == ["Ann", "Bob", "Cy"]


def test_drop_into_a_same_origin_frame(open_page, site):
    inner = site.page(HTML5.replace("Card", "Other") % 0)
    page = open_page(HTML5.replace("Bin", "Unused") % 0 + f"<iframe src={inner} height=350></iframe>")
    assert "Got card" in drag(page, "Card", "Bin")
    assert page.js("frames[0].seen.filter((e) => e.type === 'drop').length") == 1


def test_drags_inside_a_cross_site_frame(open_page, site):
    frames = [site.page(html, host="b.test") for html in (HTML5 % 0, POINTER)]
    page = open_page("".join(f"<iframe src={url} width=500 height=350></iframe>" for url in frames))
    assert "Got card" in drag(page, "Card", "Bin")
    drag(page, "Piece", "Goal")
    assert page.chrome.evaluate(page.chrome.target_at(frames[1]), "log") == [["up", True, True]]


@pytest.mark.parametrize(
    ("html", "start", "end"),
    [(POINTER, "Piece", "Goal"), (HTML5 % 0, "Card", "Bin")],
    ids=["pointer", "html5"],
)
def test_cancel_completes_no_drop_and_no_click(open_page, stall, html, start, end):
    page = open_page(f"""{html}<script>addEventListener("dragenter", {stall.script}, {{once: true}});
      window.onstart = () => addEventListener("pointermove", {stall.script}, {{once: true}});</script>""")
    text = page.read()
    stall.cancels(page, "drag", **{"from": ref_in(text, start), "to": ref_in(text, end)})
    eventually(lambda: page.js("window.ended ?? window.log?.length"))
    assert page.seen("drop", "mouseup", "click") == []
    page.call("click", x=600, y=10)
    assert len(page.seen("click")) == 1


def test_half_a_place_is_refused(open_page):
    page = open_page(POINTER)
    assert "toX and toY" in page.fails("drag", x=1, y=1, toX=5)
    assert "outside" in page.fails("drag", x=30, y=30, toX=9000, toY=5)
    assert page.seen("pointerdown") == []
