"""The built-in agent behind `run_task`. A task is a client of the tabs like any other.

tasks      one task a client: starting, waiting, resuming, stopping
normal     the tool-calling loop; `history` keeps its conversation small
ultrafast  the loop of one decision a step; `offer` is what it may choose from
driver     the loops' only way to the browser
record     the step log, the limits and the closing report
values     the caller's values: which field each fits, and which must stay unseen
models     OpenAI-compatible and Anthropic servers
"""
