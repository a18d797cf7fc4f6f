from tests.support.agent import ref_in

TALL = "<div style='height:5000px;width:3000px'>Tall</div>"
LIST = "<div id=box aria-label=List style='height:200px;overflow:auto'><button>Row</button><div style='height:900px'></div></div>"


def test_page_scrolls_exactly_and_hears_a_trusted_wheel(open_either):
    page = open_either(TALL)
    assert "the page down 600 px" in page.call("scroll", direction="down")
    assert "right 240 px" in page.call("scroll", direction="right", amount=2)
    assert "up 120 px, to 480" in page.call("scroll", direction="up", amount=1)
    assert "left 240 px" in page.call("scroll", direction="left")
    assert "Nothing scrolled" in page.call("scroll", direction="left")
    assert page.js("[scrollX, scrollY]") == [0, 480]
    assert [wheel["trusted"] for wheel in page.seen("wheel")] == [True] * 5


def test_inner_box_scrolls_by_ref_or_point_and_never_spills_into_the_page(open_page):
    page = open_page(LIST + TALL)
    row = page.ref("Row")
    assert "down 600 px" in page.call("scroll", direction="down", ref=row)
    assert "List" in page.call("scroll", direction="down", ref=row)  # The row is out of sight by now.
    assert "Nothing scrolled" in page.call("scroll", direction="down", x=100, y=100)
    assert "up 120 px" in page.call("scroll", direction="up", amount=1, x=100, y=100)
    assert page.js("scrollY") == 0


def test_without_a_target_the_page_scrolls_past_boxes_and_maps(open_page):
    page = open_page(f"""<canvas style="width:100%;height:450px" onwheel="event.preventDefault(); zoomed = true"></canvas>
      {LIST}{TALL}""")
    assert "the page down 600 px" in page.call("scroll", direction="down")
    assert page.js("[box.scrollTop, window.zoomed ?? false]") == [0, False]


def test_app_with_a_fixed_shell_scrolls_its_main_box(open_page):
    page = open_page(f"""<body style="margin:0;overflow:hidden;display:flex;height:100vh">
      <nav id=side style="width:150px;overflow:auto">{TALL}</nav><main id=main style="flex:1;overflow:auto">{TALL}</main>""")
    page.call("scroll", direction="down")
    assert page.js("[side.scrollTop, main.scrollTop]") == [0, 600]


def test_page_that_only_listens_to_the_wheel(open_page):
    page = open_page("""<div id=map role=listbox aria-label=Map style="height:90vh;overflow:hidden">Zoom 0</div><script>
      map.addEventListener("wheel", (e) => { e.preventDefault(); map.textContent = "Zoom " + e.deltaY; });</script>""")
    said = page.call("scroll", direction="down", amount=2)
    assert "Zoom 240" in said and "Scrolled" not in said
    assert "Zoom -120" in page.call("scroll", direction="up", amount=1, ref=page.ref("Map"))


def test_custom_scroller_is_measured(open_page):
    page = open_page(f"""<div id=box style="height:300px;overflow:hidden"
      onwheel="event.preventDefault(); this.scrollTop += event.deltaY / 2">{TALL}</div>""")
    assert "down 300 px" in page.call("scroll", direction="down", x=50, y=50)


def test_cross_site_frame_scrolls_and_one_that_cannot_passes_it_on(open_page, site):
    long, short = (
        site.page("<button>Long</button>" + TALL, host="b.test"),
        site.page("<button>Short</button>", host="b.test"),
    )
    page = open_page(f"<iframe src={long}></iframe><iframe src={short}></iframe>{TALL}")
    text = page.read()
    assert "the frame down 600 px" in page.call("scroll", direction="down", ref=ref_in(text, "Long"))
    assert page.chrome.evaluate(page.chrome.target_at(long), "scrollY") == 600
    assert "the page down 120 px" in page.call(
        "scroll", direction="down", amount=1, ref=ref_in(text, "Short")
    )
    assert page.js("scrollY") == 120


def test_what_scrolling_loads_is_reported(open_page):
    page = open_page(
        TALL
        + """<script>onscroll = () => { onscroll = null;
      document.body.insertAdjacentHTML("beforeend", "<button style='position:fixed;top:0'>Top</button>") }</script>"""
    )
    assert ref_in(page.call("scroll", direction="down"), "Top")


def test_wheel_that_comes_after_a_cancel_scrolls_nothing(open_page, stall):
    page = open_page(
        f"""{TALL}<script>addEventListener("wheel", {stall.script}, {{capture: true, once: true}})</script>"""
    )
    stall.cancels(page, "scroll", direction="down")
    assert "goes no further up" in page.call("scroll", direction="up")
    assert page.js("scrollY") == 0
