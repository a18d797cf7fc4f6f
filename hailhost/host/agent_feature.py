"""Hooks in the built-in agent: its three tools, the side panel and the model test."""

from functools import cached_property
from typing import TYPE_CHECKING

from hailhost.catalog.tasks import RunTask, StopTask, TaskStatus
from hailhost.host.features import Host
from hailhost.tools.dispatch import tool

if TYPE_CHECKING:
    from hailhost.agent.tasks import Tasks
    from hailhost.host.panel import Panel


class _OnFirstUse:
    """Many hosts never run a task, and need not load the agent to start."""

    def __init__(self, host: Host) -> None:
        self._host = host

    @cached_property
    def tasks(self) -> "Tasks":
        from hailhost.agent.tasks import Tasks

        return Tasks(self._host.desk)

    @cached_property
    def panel(self) -> "Panel":
        from hailhost.host.panel import Panel

        return Panel(self._host.desk.browser, self.tasks, self._host.pages)


def install(host: Host) -> None:
    agent = _OnFirstUse(host)
    tool(RunTask, own_deadline=True)(lambda call, args: agent.tasks.run_task(call, args))
    tool(TaskStatus, own_deadline=True)(lambda call, args: agent.tasks.task_status(call, args))
    tool(StopTask)(lambda call, args: agent.tasks.stop_task(call, args))
    host.pages.methods |= {
        "panel.state": lambda _: agent.panel.state(),
        "panel.start": lambda params: agent.panel.start(params),
        "panel.resume": lambda _: agent.panel.resume(),
        "panel.stop": lambda params: agent.panel.stop(params),
        "models.test": lambda params: agent.panel.test_model(params),
    }
