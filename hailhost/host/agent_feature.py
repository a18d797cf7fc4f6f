"""Hooks in the built-in agent: its three tools, the side panel and the model test."""

from hailhost.agent.tasks import Tasks
from hailhost.catalog.tasks import RunTask, StopTask, TaskStatus
from hailhost.host.features import Host
from hailhost.host.panel import Panel
from hailhost.tools.dispatch import tool


def install(host: Host) -> None:
    tasks = Tasks(host.desk)
    tool(RunTask, own_deadline=True)(tasks.run_task)
    tool(TaskStatus, own_deadline=True)(tasks.task_status)
    tool(StopTask)(tasks.stop_task)
    panel = Panel(host.desk.browser, tasks, host.pages)
    host.pages.methods |= {
        "panel.state": panel.state,
        "panel.start": panel.start,
        "panel.resume": panel.resume,
        "panel.stop": panel.stop,
        "models.test": panel.test_model,
    }
