"""Text PLY as binary, which trimesh reads a hundred times sooner. It would make an array of each line."""

import re

import numpy as np

#: Where numpy's name for a type differs, or means another.
_TYPES = {"char": "int8", "uchar": "uint8", "int": "int32", "uint": "uint32", "float": "float32"}


def as_binary(header: str, lines: list[str]) -> bytes | None:
    """The whole file. None unless each element's rows are all there, all alike, and of the types that they claim."""
    binary = re.sub("(?im)^format .*", "format binary_little_endian 1.0", header, count=1)
    parts, start = [f"{binary}\nend_header\n".encode()], 0
    try:
        for count, properties in re.findall(r"\nelement \S+ (\d+)((?:\n(?!element ).*)*)", header):
            rows, start = lines[start : start + int(count)], start + int(count)
            if len(rows) < int(count):
                return None
            parts.append(np.loadtxt(rows, _row_type(properties, rows[0].split())).tobytes())
    except ValueError, IndexError:
        return None
    return b"".join(parts)


def _row_type(properties: str, first: list[str]) -> np.dtype:
    types: list[str] = []
    for counter, kind in re.findall(r"\nproperty (?:list (\w+) )?(\w+) ", properties):
        types += [counter, *[kind] * min(int(first[len(types)]), len(first))] if counter else [kind]
    return np.dtype([("", np.dtype(_TYPES.get(kind, kind)).newbyteorder("<")) for kind in types])
