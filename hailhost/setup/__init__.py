"""Getting a browser and a host to meet.

doctor     walks the chain from browser to settings, and names the first broken link
demo       fills and submits a form through real MCP calls
install    what `hailhost install` and `hailhost uninstall` change
clients    entries for MCP clients
launch     a front's share in the browser of `--launch`
keeper     the process that owns that browser
register   launchers and host manifests
changes    edits to files and the registry that can be listed, applied and undone
browsers   the table of browsers, and which of them are here
"""
