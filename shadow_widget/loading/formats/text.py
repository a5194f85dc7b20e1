"""Text as trimesh needs it."""

from ..errors import LoadError

#: What ``str.splitlines`` and ``str.split`` take for line ends and for spaces.
_WHITESPACE = {
    **dict.fromkeys(["\r\n", *"\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"], "\n"),
    **dict.fromkeys([*"\t\x1f\xa0\u1680\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " "),
}


def plain(data: bytes) -> str:
    """Text with one kind of line end and one kind of space. Only names and comments can hold other than ASCII."""
    if b"\0" in data[:200]:
        raise LoadError("it is not plain text. If it was saved as UTF-16, save it as UTF-8")
    text = data.decode("utf-8-sig", "backslashreplace")  # Which keeps different names different.
    # Passes over the whole text are several times faster than one pass line by line.
    for odd, usual in _WHITESPACE.items():
        if odd[0] in text:
            text = text.replace(odd, usual)
    return text


def tidy(data: bytes) -> str:
    """Plain text with single spaces, and none at the ends of lines."""
    text = plain(data)
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")
