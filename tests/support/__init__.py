"""Real Chromium, a loopback site and the official MCP client, for tests and benchmarks."""
