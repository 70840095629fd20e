"""mach_o_signature.py FILE...: each has a code signature that covers it, with the right hashes."""

import hashlib
import struct
import sys
from pathlib import Path

LC_CODE_SIGNATURE = 0x1D
CODE_DIRECTORY = 0xFADE0C02


def is_signed(data: bytes) -> bool:
    command, start = 32, 0
    for _ in range(struct.unpack_from("<I", data, 16)[0]):
        kind, size, offset = struct.unpack_from("<3I", data, command)
        start = offset if kind == LC_CODE_SIGNATURE else start
        command += size
    if not start:
        return False
    directory = start + struct.unpack_from(">I", data, start + 16)[0]
    magic, hashes, pages, limit, page_bits = struct.unpack_from(">I12xI8xII3xB", data, directory)
    signed, page = data[:limit], 1 << page_bits
    wanted = b"".join(hashlib.sha256(signed[i : i + page]).digest() for i in range(0, limit, page))
    found = data[directory + hashes :][: 32 * pages]
    return bool(magic == CODE_DIRECTORY and limit == start and found == wanted)


if __name__ == "__main__":
    wrong = [name for name in sys.argv[1:] if not is_signed(Path(name).read_bytes())]
    sys.exit("\n".join(f"{name}: its signature is missing or wrong" for name in wrong) or 0)
