// Chrome dismisses a tab's dialog when a navigation starts, even one that changes nothing.
history.replaceState(history.state, "");
