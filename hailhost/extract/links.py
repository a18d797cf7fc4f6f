"""Dead links within the origin. The browser is logged in, so only HEAD is sent, and never to an action."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

import anyio

from hailhost.chrome.link import Json
from hailhost.extract.findings import Finding, Report
from hailhost.tab.entries import Control
from hailhost.tab.logs import Logs
from hailhost.tab.redaction import KnownSecrets, is_secret_name
from hailhost.tab.turn import Turn
from hailhost.text import count, show_url

MOST_LINKS = 100
_MOST_SECONDS = 8
_MOST_LISTED = 30
_SIGN_OUT = re.compile(
    r"(log|sign) ?(me )?(out|off)|abmeld|auslogg|d[eé]connex|cerrar sesi|uitlog|logga ut|wyloguj|"
    r"выйти|выход|退出|登出|注销|ログアウト|로그아웃"
)
_VERBS = re.compile(
    r"\b(accept|ack|activate|add|apply|approve|archive|ban|block|buy|cancel|checkout|claim|clear|close|confirm|"
    r"deactivate|decline|del|delete|deploy|destroy|disable|disconnect|dismiss|drop|empty|enable|end|erase|execute|"
    r"exit|export|flag|flush|follow|hide|impersonate|invite|join|kill|leave|like|lock|mark|merge|mute|opt|pay|"
    r"publish|purchase|purge|quit|reboot|redeem|refund|reject|remove|resend|reset|restart|restore|retry|revoke|rm|"
    r"run|send|set|shutdown|star|stop|submit|subscribe|suspend|switch|sync|terminate|toggle|transfer|trash|trigger|"
    r"(up|down)?vote|verify|wipe|sair|salir|esci|löschen|supprimer|eliminar|"
    r"un(subscribe|follow|link|lock|block|like|star|install|publish|watch))\b"
    r"|delete|remove|unsubscribe|addtocart"
)
_COMMANDS = {"action", "act", "do", "cmd", "command", "op", "task", "method", "_method"}


def looks_like_action(url: str, words: str = "") -> bool:
    """`words` has a line for each thing that its links say. In doubt, a link is an action."""
    parts = urlsplit(url)
    names = [name for name, _ in parse_qsl(parts.query, keep_blank_values=True)]
    if any(name.lower() in _COMMANDS or is_secret_name(name) for name in names):
        return True
    address = _spaced(unquote(f"{parts.path} {parts.query}"))
    labels = [_spaced(line) for line in words.splitlines()]
    if _VERBS.search(address) or any(map(_SIGN_OUT.search, [address, *labels])):
        return True
    return any(_VERBS.match(label) or (len(label.split()) <= 4 and _VERBS.search(label)) for label in labels)


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))).lower()


async def check_links(turn: Turn, report: Report) -> None:
    known, frame, epoch = turn.tab.part(KnownSecrets), turn.main, turn.main.epoch
    links = [link for link in await turn.run(frame, "audit.links") if turn.policy.permits(link["url"])]
    skipped, safe = list[str](), list[str]()
    for link in links:
        (skipped if link["acts"] or looks_like_action(link["url"], link["words"]) else safe).append(
            link["url"]
        )
    order = {url: at for at, url in enumerate(safe)}
    answers = sorted(await _ask(turn, safe[:MOST_LINKS]), key=lambda answer: order[answer["url"]])

    def short(url: str) -> str:
        return show_url(known.scrub("/" + url.split("/", 3)[3]), 120)

    def listed(items: list[str]) -> str:
        more = len(items) - _MOST_LISTED
        return ", ".join(items[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")

    dead = [answer for answer in answers if _is_dead(answer["status"])]
    if dead:
        details = [
            f"{answer['status']} {short(answer['url'])}"
            + (
                f" {Control.from_page(frame, epoch, answer['control']).line(turn)}"
                if "control" in answer
                else ""
            )
            for answer in dead
        ]
        report.findings.append(Finding("serious", "health", count(len(dead), "dead link"), details))
    report.facts.append(
        f"health: asked for {len(answers)} of {count(len(links), 'link')} within the origin, by HEAD."
    )
    unsure = [
        f"{short(answer['url'])} ({answer['status']})"
        for answer in answers
        if answer not in dead and (answer["status"] == "redirect" or answer["status"] >= 400)
    ]
    if skipped:
        report.facts.append(
            f"  Skipped, as they look like actions: {listed([short(url) for url in skipped])}"
        )
    if unsure:
        report.facts.append(f"  Not judged, as they redirect or refuse HEAD: {listed(unsure)}")
    if unasked := len(safe) - len(answers):
        report.facts.append(
            f"  {unasked:,} not checked: the limit is {MOST_LINKS} links, and time is limited too."
        )


async def _ask(turn: Turn, urls: list[str]) -> list[Json]:
    if not urls:
        return []
    seconds = min(_MOST_SECONDS, (anyio.current_effective_deadline() - anyio.current_time()) / 2)
    logs = turn.tab.part(Logs)
    logs.probed = set(urls)
    try:
        answers: list[Json] = await turn.run(turn.main, "audit.askHeads", urls, max(1, round(seconds * 1000)))
    except BaseException:
        turn.run_unawaited(turn.main, "audit.stopAsking")
        raise
    finally:
        logs.probed = set()
    return answers


def _is_dead(status: int | str) -> bool:
    if isinstance(status, str):
        return status == "unreachable"
    return status in (404, 410) or (status >= 500 and status != 501)
