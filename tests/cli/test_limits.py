"""Each stated limit, passed under a cap on memory and on processor time."""

import resource
import struct
import zipfile
import zlib

from maps import layer, tmx
from support import CFLAGS, IS_WINDOWS, ProjectTest

# A sanitizer reserves terabytes of addresses, and is slow. Wine reserves gigabytes.
IS_SANITIZED = any("sanitize" in flag for flag in CFLAGS)


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60) if IS_SANITIZED else (10, 10))
    if not IS_SANITIZED and not IS_WINDOWS:
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


def png_chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


class Limits(ProjectTest):
    def assert_refused(self, message, source="game"):
        self.assertRegex(self.cook("-j", "1", status=1, source=source, preexec_fn=cap)["text"], message)
        self.assertFalse(self.pak.exists())

    def test_json_nesting(self):
        self.write("a.ktx", "[" * 1_000_000)
        self.assert_refused("256")

    def test_xml_nesting(self):
        self.write("a.tmx", tmx("<group>" * 100_000 + "</group>" * 100_000))
        self.assert_refused("256")

    def test_prefab_nesting(self):
        for i in range(2000):
            self.write(f"{i}.prefab", {"children": [{"prefab": f"{i + 1}.prefab"}] if i < 1999 else []})
        self.assert_refused("256")

    def test_struct_nesting(self):
        self.write("a.ktxtypes", {"structs": {f"S{i}": {"fields": {"x": f"S{i + 1}" if i < 4999 else "int"}} for i in range(5000)}})
        self.assert_refused("256")

    def test_struct_size(self):
        self.write("a.ktxtypes", {"structs": {f"S{i}": {"fields": dict.fromkeys("abcd", f"S{i + 1}" if i < 39 else "int")} for i in range(40)}})
        self.assert_refused("64 KiB")

    def test_list_nesting(self):
        self.write("a.ktxtypes", {"structs": {"S": {"fields": {"x": "int" + "[]" * 100_000}}}})
        self.assert_refused("a.ktxtypes:")

    def test_a_prefab_bomb(self):
        for i in range(12):
            self.write(f"{i}.prefab", {"children": [{"prefab": f"{i + 1}.prefab"}] * 40 if i < 11 else []})
        self.assert_refused("16 million")

    def test_image_side(self):
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 16385, 16385, 8, 6, 0, 0, 0))
        self.write("a.png", b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", zlib.compress(bytes(100))) + png_chunk(b"IEND", b""))
        self.assert_refused("16,?384")

    def test_file_size(self):
        for name in ["a.ktx", "a.png", "a.tmx"]:
            with self.subTest(name), open(self.assets / name, "wb") as sparse:
                sparse.truncate(3 << 30)
                self.assert_refused("2 GiB")
            (self.assets / name).unlink()

    def test_path_length(self):
        self.write("/".join(["d" * 200] * 6), "")
        self.assert_refused("1,?024")

    def test_map_cells(self):
        self.write("a.tmx", tmx(layer([0], "zstd", width=16_000_000, height=16_000_000), tileset=""))
        self.assert_refused("67 million")

    def test_a_zip_bomb(self):
        with zipfile.ZipFile(self.folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("a.bin", "w") as member:
            for _ in range(70):
                member.write(bytes(16 << 20))
        self.assert_refused("limit", source="bomb.zip")
