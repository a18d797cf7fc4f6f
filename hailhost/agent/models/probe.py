"""The Test button of Settings → Models: one small request of the kind that the slot will make."""

import anyio

from hailhost.agent.models.chat import Function, Prompt, Request, answer_in, closed_object
from hailhost.agent.models.client import Learned, ModelClient, Slot, Usage
from hailhost.agent.models.failures import ModelFailed
from hailhost.settings import Model

SECONDS = 60

_SYSTEM = "This is a connection test."
_CALL = Request(
    _SYSTEM,
    [Prompt("Call the tool ready.")],
    functions=[Function("ready", "Says that you are ready.", {"type": "object", "properties": {}})],
)
_CHOOSE = Request(
    _SYSTEM,
    [Prompt('Answer with this JSON and nothing else: {"ready": "yes"}')],
    schema=closed_object(ready={"type": "string", "enum": ["yes"]}),
)


async def probe(model: Model, slot: Slot, learned: Learned) -> str:
    usage = Usage()
    learned.pop(model, None)
    with anyio.move_on_after(SECONDS):
        async with ModelClient(usage, learned) as client:
            reply = await client.ask(model, _CALL if slot == "normal" else _CHOOSE)
        answered = f"{model.model} answered in {usage.seconds:.1f} s"
        if slot == "normal" and not reply.calls:
            raise ModelFailed(f"{answered}, but called no tool. Normal mode needs a model that calls tools.")
        if slot != "normal" and answer_in(reply.text) != {"ready": "yes"}:
            raise ModelFailed(f"{answered}, but not with the JSON that it was asked for. Try another model.")
        return f"{answered} and {'called a tool' if slot == 'normal' else 'kept to a JSON schema'}."
    raise ModelFailed(f"{model.model} gave no answer in {SECONDS} s. If it was still loading, test again.")
