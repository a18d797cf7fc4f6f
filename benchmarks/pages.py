"""The pages that the benchmarks work on."""

import mimetypes
import shutil
import subprocess

from benchmarks.measure import PYTHON_DOCS, ROOT
from tests.support.site import Site

# Each keeps what happened to it in `window.outcome`, for checking.
_FORM = """<!doctype html><html lang=en><title>Sign up</title><h1>Sign up</h1>
<form id=form>
  <p><label>Name <input name=person></label>
  <p><label>Email <input name=email type=email></label>
  <p><label>City <input name=city></label>
  <p><label>Plan <select name=plan><option>Free<option>Team<option>Business</select></label>
  <p><button>Submit</button> <button type=button id=count>Count</button>
</form>
<p id=result></p>
<script>
  const values = () => [...new FormData(form).values()];
  let [sent, clicks] = [null, 0];
  window.outcome = () => ({ values: values(), sent, clicks });
  const show = (text) => RENDER(() => (result.textContent = text));
  count.onclick = () => show(`Counted ${++clicks}`);
  form.onsubmit = (event) => { event.preventDefault(); sent = values(); show(`Thanks, ${sent[0]}`) };
</script>"""

_ANIMATION = """<div id=ball style="width:20px;height:20px;background:teal"></div><script>
  (function move(time) { ball.style.translate = `${(time / 5) % 300}px`; requestAnimationFrame(move) })(0);
</script>"""

_REACT = """
import { useState } from "react";
import { createRoot } from "react-dom/client";
function Form() {
  const [values, setValues] = useState(["", "", "", "Free"]);
  const [[sent, clicks, result], setState] = useState([null, 0, ""]);
  window.outcome = () => ({ values, sent, clicks });
  const bind = (at) => ({ value: values[at], onChange: (event) => setValues(values.with(at, event.target.value)) });
  const submit = (event) => { event.preventDefault(); setState([values, clicks, `Thanks, ${values[0]}`]) };
  return <><h1>Sign up</h1><form onSubmit={submit}>
    <p><label>Name <input {...bind(0)} /></label></p>
    <p><label>Email <input type="email" {...bind(1)} /></label></p>
    <p><label>City <input {...bind(2)} /></label></p>
    <p><label>Plan <select {...bind(3)}>
      <option>Free</option><option>Team</option><option>Business</option>
    </select></label></p>
    <p><button>Submit</button> <button type="button"
      onClick={() => setState([sent, clicks + 1, `Counted ${clicks + 1}`])}>Count</button></p>
  </form><p>{result}</p></>;
}
createRoot(document.getElementById("root")).render(<Form />);
"""


def plain_form(site: Site) -> str:
    return str(site.route("/plain", _FORM.replace("RENDER", "((draw) => draw())")))


def animating_form(site: Site) -> str:
    """It draws in every frame, and shows a result only with the next one."""
    return str(site.route("/animating", _FORM.replace("RENDER", "requestAnimationFrame") + _ANIMATION))


def react_form(site: Site) -> str:
    esbuild = [shutil.which("npx") or "npx", "--no-install", "esbuild"]
    options = ["--bundle", "--minify", "--loader=jsx", "--jsx=automatic"]
    bundle = subprocess.run(
        [*esbuild, *options], input=_REACT.encode(), capture_output=True, cwd=ROOT, check=True
    )
    site.route("/react.js", bundle.stdout, type="text/javascript")
    page = "<!doctype html><html lang=en><title>Sign up</title><div id=root></div><script src=/react.js></script>"
    return str(site.route("/react", page))


def long_page(site: Site) -> str:
    """`library/stdtypes.html` from Debian's python3.11-doc, with its styles and scripts."""
    page = PYTHON_DOCS / "library/stdtypes.html"
    if not page.exists():
        raise SystemExit(f"{page} is missing. On Debian: apt-get install python3.11-doc")
    for path in [page, *(PYTHON_DOCS / "_static").iterdir()]:
        if path.is_file():
            kind = mimetypes.guess_type(path)[0] or "text/plain"
            site.route(f"/{path.relative_to(PYTHON_DOCS)}", path.read_bytes(), type=kind)
    return str(site.url("/library/stdtypes.html"))


def table_page(site: Site, elements: int) -> str:
    rows = "".join(
        f"<tr><td>Person {row}<td><a href=#{row}>Open</a><td><button>Delete</button>"
        f"<td><span>Active</span><td><b>{row}</b>"
        for row in range(elements // 10)
    )
    return str(site.route(f"/table{elements}", f"<!doctype html><title>Table</title><table>{rows}</table>"))
