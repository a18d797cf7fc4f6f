"""The process that Chrome starts: it serves the fronts and the extension's pages."""
