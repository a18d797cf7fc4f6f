"""The few Windows calls that the standard library does not wrap."""

import ctypes
import msvcrt
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)

_LOCK_AT_ONCE, _LOCK_EXCLUSIVE = 1, 2
_ERROR_LOCK_VIOLATION = 33
_TOKEN_QUERY, _TOKEN_USER = 8, 1
_PIPE_DUPLEX, _PIPE_OVERLAPPED, _PIPE_FIRST_INSTANCE = 0x3, 0x40000000, 0x80000
_PIPE_REJECT_REMOTE_CLIENTS = 0x8
_PIPE_UNLIMITED_INSTANCES = 255
_PIPE_BUFFER = 65536


class _Overlapped(ctypes.Structure):
    _fields_ = (
        ("internal", ctypes.c_void_p * 2),
        ("offset", wintypes.DWORD * 2),
        ("event", wintypes.HANDLE),
    )


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", wintypes.DWORD), ("descriptor", ctypes.c_void_p), ("inherit", wintypes.BOOL))


_kernel.CreateNamedPipeW.restype = wintypes.HANDLE
_kernel.GetCurrentProcess.restype = wintypes.HANDLE


def try_lock(descriptor: int, *, shared: bool) -> bool:
    """msvcrt.locking has no shared locks."""
    flags = _LOCK_AT_ONCE | (0 if shared else _LOCK_EXCLUSIVE)
    if _kernel.LockFileEx(_handle(descriptor), flags, 0, 1, 0, ctypes.byref(_Overlapped())):
        return True
    _require(ctypes.get_last_error() == _ERROR_LOCK_VIOLATION)
    return False


def unlock(descriptor: int) -> None:
    _require(_kernel.UnlockFileEx(_handle(descriptor), 0, 1, 0, ctypes.byref(_Overlapped())))


def short_path(path: str) -> str:
    """The 8.3 spelling, where the volume keeps one."""
    spelling = ctypes.create_unicode_buffer(32768)
    return spelling.value if _kernel.GetShortPathNameW(path, spelling, len(spelling)) else path


def user_sid() -> str:
    token = wintypes.HANDLE()
    process = wintypes.HANDLE(_kernel.GetCurrentProcess())
    _require(_security.OpenProcessToken(process, _TOKEN_QUERY, ctypes.byref(token)))
    try:
        # TOKEN_USER begins with a pointer to the SID, which follows it in the same buffer.
        user = (ctypes.c_void_p * 64)()
        size = wintypes.DWORD(ctypes.sizeof(user))
        _require(_security.GetTokenInformation(token, _TOKEN_USER, user, size, ctypes.byref(size)))
    finally:
        _kernel.CloseHandle(token)
    text = wintypes.LPWSTR()
    _require(_security.ConvertSidToStringSidW(ctypes.c_void_p(user[0]), ctypes.byref(text)))
    sid = str(text.value)
    _kernel.LocalFree(text)
    return sid


def create_private_pipe(name: str, *, first: bool) -> int:
    """One instance of a byte pipe that only this user, on this computer, may open."""
    sid = user_sid()
    descriptor = ctypes.c_void_p()
    parse = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _require(parse(f"O:{sid}D:P(A;;GA;;;{sid})", 1, ctypes.byref(descriptor), None))
    try:
        handle: int = _kernel.CreateNamedPipeW(
            name,
            _PIPE_DUPLEX | _PIPE_OVERLAPPED | (_PIPE_FIRST_INSTANCE if first else 0),
            _PIPE_REJECT_REMOTE_CLIENTS,
            _PIPE_UNLIMITED_INSTANCES,
            _PIPE_BUFFER,
            _PIPE_BUFFER,
            0,
            ctypes.byref(_SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)),
        )
        _require(handle != wintypes.HANDLE(-1).value)
        return handle
    finally:
        _kernel.LocalFree(descriptor)


def _handle(descriptor: int) -> wintypes.HANDLE:
    return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))


def _require(succeeded: object) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
