from hailhost.front.cli import main

main(prog_name="hailbrowser-mcp")
