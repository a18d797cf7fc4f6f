"""The MCP server on stdio. It knows the catalog and the wire, and nothing of the host."""
