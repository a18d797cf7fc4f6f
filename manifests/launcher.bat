@echo off
rem Written by HailBrowser. It needs nothing from PATH, which browsers and MCP clients strip.
setlocal DisableDelayedExpansion
{preamble}
"{python}" {arguments}
