"""Picture files as other programs write them."""

import io
import struct
import zlib


def encoded(image, kind, **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def png_bytes(size, depth, colour_type, rows, extra=()):
    chunks = [(b"IHDR", struct.pack(">2I5B", *size, depth, colour_type, 0, 0, 0)), *extra,
              (b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks)


def png16(pixels):
    """From an array of RGBA pixels with 16 bits a channel."""
    return png_bytes(pixels.shape[1::-1], 16, 6, [row.astype(">u2").tobytes() for row in pixels])


def dds(width, height, pixels, depth=0, code=b"", bits=32, masks=(0xff, 0xff00, 0xff0000, 0xff000000), flags=0x41):
    """A DDS file around the bytes of its pixels, which go slice by slice, top row first."""
    return (b"DDS " + struct.pack("<7I44x", 124, 0x1007, height, width, 0, depth, 0) +
            struct.pack("<2I4s5I", 32, 4 if code else flags, code, bits, *masks) +
            struct.pack("<2I12x", 0x1000, 0x200000 if depth else 0) + bytes(pixels))
