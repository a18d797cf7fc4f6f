"""What keeps others off the named pipe. Wine stores a pipe's ACL but does not enforce it."""

import msvcrt

import anyio
import pytest
import win32security

from hailhost.errors import NotConnected
from hailhost.paths import Home
from hailhost.wire.endpoints import Profile, connect, listen
from hailhost.wire.win32 import user_sid

WORK = Profile("a1b2c3", "work", launched=False)


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path)


def address(home):
    return home.run / "host-a1b2c3.pipe"


async def test_the_acl_names_this_user_alone(home):
    async with listen(home, WORK):
        with open(address(home).read_text().split()[0], "r+b", buffering=0) as pipe:  # noqa: PTH123
            acl = win32security.GetSecurityInfo(
                msvcrt.get_osfhandle(pipe.fileno()),
                win32security.SE_KERNEL_OBJECT,
                win32security.DACL_SECURITY_INFORMATION,
            ).GetSecurityDescriptorDacl()
    entries = [acl.GetAce(index) for index in range(acl.GetAceCount())]
    assert [win32security.ConvertSidToStringSid(entry[2]) for entry in entries] == [user_sid()]


async def test_a_front_with_the_wrong_secret_is_never_accepted_and_a_silent_one_holds_up_nobody(home):
    async with listen(home, WORK) as listener:
        true_address = address(home).read_text()
        name = true_address.split()[0]
        address(home).write_text(f"{name} {'00' * 32}")
        with pytest.raises(NotConnected, match="did not prove"):
            await connect(home, WORK)
        address(home).write_text(true_address)
        await anyio.wait_all_tasks_blocked()
        with open(name, "r+b", buffering=0):  # noqa: PTH123
            async with await connect(home, WORK) as front, await listener.accept() as host:
                await front.send(b"the true one")
                assert await host.receive() == b"the true one"
