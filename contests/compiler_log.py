"""Finding where a compiler's log names a line of the submitted source."""

import re

# The source is always called main, but for Java's, which takes the name of its public class.
_PLACE = re.compile(
    r"(?<![\w/.$-])(?:main\.(?:cpp|c|rs|kt)|[\w$]{1,150}\.java):(\d{1,7})(?::\d+)?"
    r'|File "main\.py", line (\d{1,7})'
)


def with_lines(log: str) -> list[tuple[str, int | None]]:
    """The log in pieces, each with the line of the source that it names, if it names one."""
    pieces: list[tuple[str, int | None]] = []
    end = 0
    for place in _PLACE.finditer(log):
        pieces += [(log[end : place.start()], None), (place[0], int(place[1] or place[2]))]
        end = place.end()
    return [*pieces, (log[end:], None)]
