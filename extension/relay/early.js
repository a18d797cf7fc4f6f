// Runs before any script of the page, so that the host's late-input guard hears events before the page
// does. It does nothing until the host sets `hailGuard` in this world, which it does only in driven tabs.
if (!globalThis.hailHear) {
  globalThis.hailHear = (event) => globalThis.hailGuard?.(event);
  const types = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu";
  for (const type of `${types} keydown keypress keyup beforeinput`.split(" ")) {
    addEventListener(type, globalThis.hailHear, true);
  }
}
