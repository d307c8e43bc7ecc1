from .results import Report


class Error(Exception):
    """The base of gfxocc's exceptions."""

    __module__ = "gfxocc"


class UsageError(Error, ValueError):
    """An argument makes no sense, such as an unknown target."""

    __module__ = "gfxocc"


class InputError(Error):
    """An input could not be read, or holds no kernel. `report` has all that could be read."""

    __module__ = "gfxocc"

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        lines = []
        for error in self.report.errors:
            place = "!".join(filter(None, [error.file, error.member]))
            lines.append(f"{place}: {error.message}" if place else error.message)
        return "\n".join(lines)
