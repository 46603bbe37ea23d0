"""The language of the messages. A starter that was downloaded in another language has them in ``locale.json``."""

from __future__ import annotations

import io
import json
import os
import sys
from typing import Any


def _read_locale() -> dict[str, Any]:
    english: dict[str, Any] = {"tag": None, "messages": {}}
    # When gnumber runs the bot, it reads the warnings to tell errors from passes, and words its own report.
    if os.environ.get("GNUMBER_STDIO") == "1":
        return english
    try:
        with open(os.path.join(os.path.dirname(__file__), "locale.json"), encoding="utf-8-sig") as file:
            return dict(json.load(file))
    except (OSError, ValueError):
        return english


_LOCALE = _read_locale()

#: The language that the server is asked to answer in, such as ``zh``. ``None`` is English.
LANG: str | None = _LOCALE["tag"]


def t(english: str, plural: str | None = None, /, **values: Any) -> str:
    """A whole sentence in the starter's language, with its named values. The value ``count`` picks a plural form."""
    count = abs(values.get("count", 1))
    forms = _LOCALE["messages"].get(f"python|{english}")
    if not forms:
        return (plural if plural and values["count"] != 1 else english).format(**values)
    form = _LOCALE["forms"][min(count, 100 + count % 100)]
    return str(forms[min(form, len(forms) - 1)]).format(**values)


def _use_utf8_where_needed(stream: object) -> None:
    """A Windows console takes any letter, but a pipe gets the system's code page, which may lack the language's."""
    if not isinstance(stream, io.TextIOWrapper) or stream.isatty():
        return
    sample = t("Stopped.")
    lacks_letters = sample.encode(stream.encoding, "replace").decode(stream.encoding) != sample
    # Git Bash reads a pipe as UTF-8, whatever the code page.
    if lacks_letters or "MSYSTEM" in os.environ:
        stream.reconfigure(encoding="utf-8", errors="replace")


if LANG:
    _use_utf8_where_needed(sys.stdout)
    _use_utf8_where_needed(sys.stderr)
