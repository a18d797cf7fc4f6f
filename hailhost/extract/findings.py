"""What the checks of an audit add to as they go, so that a deadline loses nothing already found."""

from typing import Literal, get_args

from attrs import define, field

from hailhost.text import count

Severity = Literal["critical", "serious", "moderate", "minor"]


@define
class Finding:
    severity: Severity
    check: str
    text: str
    details: list[str] = field(factory=list)
    unlisted: int = 0


@define
class Report:
    findings: list[Finding] = field(factory=list)
    facts: list[str] = field(factory=list)
    """What was measured, or is left unchecked by design, which is no fault of the page."""
    gaps: list[str] = field(factory=list)
    """What a check should have seen and could not."""

    def lines(self, *, is_complete: bool) -> list[str]:
        by_severity = {each: [f for f in self.findings if f.severity == each] for each in get_args(Severity)}
        counts = ", ".join(f"{len(found)} {severity}" for severity, found in by_severity.items() if found)
        summary = f"{count(len(self.findings), 'finding')}: {counts}." if counts else "No findings."
        if self.gaps or not is_complete:
            summary = f"Incomplete. {summary if counts else 'Nothing was found so far.'}"
        lines = [summary, *(f"[note] {gap}" for gap in self.gaps), *self.facts]
        for severity, found in by_severity.items():
            for finding in found:
                lines.append(f"{severity} {finding.check}: {finding.text}")
                lines += [f"  {detail}" for detail in finding.details]
                lines += [f"  and {finding.unlisted:,} more"] * (finding.unlisted > 0)
        return lines
