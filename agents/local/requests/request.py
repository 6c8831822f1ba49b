"""A request for a tool, as far as the customer has spelt it out."""

from dataclasses import dataclass, field

from agents.models import Tool
from agents.tools.arguments import asked_for

MOST_LOOK_UPS = 3
MOST_TIMES_ASKED = 2


@dataclass(frozen=True)
class Request:
    tool: Tool
    # For each parameter, the values given. Several are a choice, or several look-ups.
    values: dict[str, list[str]] = field(default_factory=dict)
    rest: str = ""  # another question in the same burst
    times_asked: int = 0  # for the first value that is missing
    # They said this and nothing else, or have confirmed it.
    is_certain: bool = False

    @property
    def missing(self) -> list[dict[str, str]]:
        most = 1 if self.tool.writes or len(self.values) > 1 else MOST_LOOK_UPS
        given = {name for name, values in self.values.items() if 0 < len(values) <= most}
        return [each for each in asked_for(self.tool) if each["name"] not in given]

    @property
    def all_values(self) -> list[str]:
        return [value for values in self.values.values() for value in values]

    @property
    def needs_confirming(self) -> bool:
        """With approval, an operator reads the conversation first."""
        return self.tool.writes and not (self.tool.approval or self.is_certain or self.missing)
