// Runs before any script of the page, so that the host's late-input guard hears events before the page
// does. It does nothing until the host sets `hailGuard` or `hailHearFocus` in this world, in driven tabs.
if (!globalThis.hailHear) {
  globalThis.hailHear = (event) => globalThis.hailGuard?.(event);
  const presses = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu";
  const moves = "pointerover pointerout pointermove mouseover mouseout mousemove";
  for (const type of `${presses} ${moves} keydown keypress keyup beforeinput`.split(" ")) {
    addEventListener(type, globalThis.hailHear, true);
  }
  for (const type of ["focus", "focusin"]) {
    addEventListener(type, (event) => globalThis.hailHearFocus?.(event), true);
  }
}
