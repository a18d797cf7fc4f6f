#!/bin/sh
# Runs the Windows side (pipe, locks, stdio, registry, launchers, front to host) under Wine.
# Needs wine, micromamba and GNU ld on PATH, and the .venv that the other tests use.
set -eu
cd "$(dirname "$0")/.."

for program in wine micromamba ld; do
    command -v "$program" >/dev/null || { echo "$program is not on PATH." >&2; exit 1; }
done

cache="$PWD/.cache/wine"
packages="$cache/python/Lib/site-packages"
export WINEPREFIX="$cache/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8

if ! cmp -s pyproject.toml "$cache/built-from"; then
    rm -rf "$cache"
    mkdir -p "$cache"
    micromamba create --quiet --yes --prefix "$cache/python" --platform win-64 --channel conda-forge python=3.11
    # pip judges markers by the system that it runs on, so the packages for Windows only are named here.
    python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' |
        python3 -m pip install --quiet --target "$packages" --platform win_amd64 --python-version 3.11 \
            --only-binary :all: --requirement /dev/stdin pywin32 colorama pytest pytest-timeout
    # The checkout, as seen from site-packages.
    echo '../../../../..' >"$packages/hailhost.pth"
    wine winecfg -v win10
    # Packages written in Rust need this library, which Wine 8 lacks. Its one function has an older twin.
    library="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    if [ ! -e "$library" ]; then
        printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$cache/forward.def"
        ld -m i386pep --shared --entry 0 -o "$library" "$cache/forward.def"
    fi
    cp pyproject.toml "$cache/built-from"
fi

# Windows' Python cannot start on a terminal or a file that Wine passes through, hence the pipes.
status="$cache/status"
: | {
    code=0
    wine "$cache/python/python.exe" -m pytest --noconftest -p no:cacheprovider \
        tests/wire/test_transport.py tests/wire/test_transport_stdio.py tests/setup/windows 2>&1 || code=$?
    echo "$code" >"$status"
} | cat
[ "$(cat "$status")" = 0 ]

WINDOWS_PYTHON="$cache/python/python.exe" .venv/bin/python -m pytest tests/setup/wine/test_windows_host.py
