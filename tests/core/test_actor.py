import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hailhost.errors import ActionFailed, OverLimit, TabLost
from hailhost.tab.actor import MAILBOX_DEPTH, Actor


class Job:
    """Does one step each time it is let go on."""

    def __init__(self, number, steps, fails, log):
        self.number, self.steps, self.fails, self.log = number, steps, fails, log
        self.scope = anyio.CancelScope()
        self.gate = anyio.Semaphore(0)
        self.outcome = None
        self.cancelled_at = None

    async def work(self, _):
        self.log.append((self.number, "start"))
        try:
            for _ in range(self.steps):
                await self.gate.acquire()
                await anyio.lowlevel.checkpoint_if_cancelled()  # As before every side effect.
                self.log.append((self.number, "step"))
        finally:
            self.log.append((self.number, "end"))
        if self.fails:
            raise ActionFailed(str(self.number))
        return self.number

    async def call(self, actor):
        with self.scope:
            try:
                self.outcome = await actor.run(self.work)
            except ActionFailed as error:
                self.outcome = f"failed {error}"


async def turns(count):
    """Lets every other task run on. `wait_all_tasks_blocked` sleeps, which hundreds of examples cannot afford."""
    for _ in range(count):
        await anyio.lowlevel.checkpoint()


moves = st.lists(
    st.tuples(st.just("submit"), st.integers(0, 3), st.booleans())
    | st.tuples(
        st.sampled_from(["cancel", "advance", "cancel and advance"]), st.integers(0, 20), st.booleans()
    ),
    max_size=MAILBOX_DEPTH,
)


@given(moves)
def test_jobs_run_in_order_one_at_a_time_and_do_nothing_after_a_cancel(moves):
    log, jobs = [], []

    async def play():
        actor = Actor(lambda: None)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(actor.serve)
            for move, number, flag in moves:
                if move == "submit":
                    jobs.append(Job(len(jobs), number, flag, log))
                    tasks.start_soon(jobs[-1].call, actor)
                elif jobs:
                    job = jobs[number % len(jobs)]
                    if "cancel" in move and job.outcome is None and job.cancelled_at is None:
                        job.scope.cancel()
                        job.cancelled_at = len(log)
                    if "advance" in move:
                        # With `flag`, the job ahead ends in the same instant as this one is cancelled.
                        jobs[job.number - flag].gate.release()
                await turns(12)
            for job in jobs:
                for _ in range(job.steps):
                    job.gate.release()
            await turns(20 * (len(jobs) + 1))
            assert not actor.is_busy
            actor.close(TabLost("closed"))

    anyio.run(play)
    numbers = [number for number, _ in log]
    assert numbers == sorted(numbers)
    for job in jobs:
        if job.cancelled_at is None:
            assert [what for number, what in log if number == job.number] == [
                "start",
                *["step"] * job.steps,
                "end",
            ]
            assert job.outcome == (f"failed {job.number}" if job.fails else job.number)
        else:
            assert {what for number, what in log[job.cancelled_at :] if number == job.number} <= {"end"}


async def test_a_full_mailbox_refuses_at_once_and_an_abort_frees_it():
    actor, failures = Actor(lambda: None), []

    async def stuck():
        try:
            await actor.run(lambda _: anyio.sleep_forever())
        except TabLost as error:
            failures.append(str(error))

    async def answer(_):
        return 42

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(actor.serve)
        for _ in range(MAILBOX_DEPTH + 1):
            tasks.start_soon(stuck)
            await anyio.sleep(0)
        await anyio.wait_all_tasks_blocked()
        with pytest.raises(OverLimit, match=str(MAILBOX_DEPTH)):
            await actor.run(answer)
        actor.abort(TabLost("rescued"))
        assert await actor.run(answer) == 42
        actor.close(TabLost("closed"))
    assert failures == ["rescued"] * (MAILBOX_DEPTH + 1)
