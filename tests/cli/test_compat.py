"""What the first release promised: tests/compat/v1 holds its headers, symbols, flags, files and a client."""

import json
import re
import shutil
import unittest

from support import BUILD, CFLAGS, COMPILER, IS_WINDOWS, ROOT, RUNNER, ProjectTest

RELEASED = ROOT / "tests/compat/v1"
THEN = [f"-I{RELEASED}/include"]
NOW = [f"-I{ROOT}/runtime/include", f"-I{ROOT}/formats/base/include"]


def released_code():
    text = "".join(path.read_text() for path in sorted((RELEASED / "include/ktxrt").iterdir()))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def layout_facts():
    """C expressions for each constant, and each member's place and size."""
    code = released_code()
    yield from re.findall(r"\b(KTX_\w+) =", code)
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code, re.S):
        if "struct_size" not in body:
            yield f"sizeof({name})"
        for declaration in body.split(";")[:-1]:
            for member in re.findall(r"\(\*(\w+)\)", declaration) or re.findall(r"(\w+)(?:,|$)", declaration):
                yield f"offsetof({name}, {member})"
                yield f"sizeof((({name} *)0)->{member})"


def key_paths(value, path=""):
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in {f"{path}.{key}", *key_paths(inner, f"{path}.{key}")}}
    return {found for inner in value for found in key_paths(inner, path + "[]")} if isinstance(value, list) else set()


class Compat(ProjectTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED, self.folder, dirs_exist_ok=True)

    def pinned(self, name):
        return set((RELEASED / name).read_text().splitlines())

    def exported(self):
        if IS_WINDOWS:
            return set(re.findall(r"^\t\[ *\d+\] (\w+)$", self.execute("objdump", "-p", BUILD / "ktxrt.dll").stdout.decode(), re.M))
        return set(self.execute("nm", "-D", "--defined-only", "--format=just-symbols", BUILD / "libktxrt.so").stdout.decode().split())

    def test_every_symbol_is_still_exported_and_nothing_internal(self):
        exported = self.exported()
        self.assertEqual(self.pinned("symbols.txt") - exported, set())
        self.assertEqual({name for name in exported if name.startswith("ktxi_")}, set())

    def test_layouts_constants_and_prototypes_are_as_released(self):
        lines = "".join(f'printf("%s %lld\\n", "{fact}", (long long)({fact}));\n' for fact in layout_facts())
        prototypes = "\n".join(re.findall(r"^KTXRT_API [^;]*;", released_code(), re.M))
        (self.folder / "facts.c").write_text(f"#include <stdio.h>\n#include <ktxrt.h>\n{prototypes}\nint main(void) {{\n{lines}}}\n")
        answers = []
        for headers in (THEN, NOW):
            answers.append(self.execute(self.compile("facts", "-Werror", *headers, "facts.c")).stdout.decode().splitlines())
        self.assertGreater(len(answers[0]), 400)
        self.assertEqual(*answers)

    def test_no_struct_has_hidden_padding(self):
        self.execute(*COMPILER, "-Werror", "-Wpadded", "-fsyntax-only", *NOW, "-x", "c", ROOT / "runtime/include/ktxrt.h")

    def test_the_released_client_opens_the_released_files(self):
        self.cook("--werror", "-o", "recooked.pak", source="source")
        for headers in (THEN, NOW):
            client = self.compile("client", *headers, "client.c")
            for pak in ["none.pak", "zstd.pak", "zlib.pak", "recooked.pak"]:
                self.execute(client, pak)

    def command_facts(self):
        """Each command's flags, and the keys of its JSON."""
        facts = set()
        for tool in ["ktx-cook", "ktx-pak"]:
            facts |= {f"{tool} {flag}" for flag in re.findall(r"--[a-z][a-z-]+", self.execute(BUILD / tool, "--help").stdout.decode())}
        for arguments in ["inspect zstd.pak", "inspect zstd.pak Wall.png", "list zstd.pak", "validate zstd.pak", "deps zstd.pak Start",
                          "why zstd.pak Hero.png", "apply zstd.pak update.patch -o new.pak", "diff zstd.pak new.pak",
                          "patch zstd.pak new.pak -o again.patch", "inspect saves/prefs.sav"]:
            facts |= key_paths(json.loads(self.execute(BUILD / "ktx-pak", *arguments.split(), "--json").stdout), arguments.split()[0])
        (self.folder / "source/Assets/Other.prefab").write_text('{"components": {"SpriteRenderer": {"Texture": "hero.png"}}}')
        return facts | key_paths(json.loads(self.execute(BUILD / "ktx-cook", "source", "--json").stdout), "cook")

    def test_every_flag_and_json_key_is_still_there(self):
        self.assertEqual(self.pinned("commands.txt") - self.command_facts(), set())

    def linked_size(self, functions):
        """The bytes of code and data that a static link takes from the library."""
        (self.folder / "empty.c").write_text("int main(void) { return 0; }\n")
        sizes = []
        for kept in ([], functions):
            self.compile("linked", "empty.c", "-Wl,--gc-sections", *(f"-Wl,-u,{name}" for name in kept))
            sizes.append(sum(map(int, self.execute("size", "linked").stdout.splitlines()[1].split()[:2])))
        return sizes[1] - sizes[0]

    @unittest.skipUnless(CFLAGS == ["-O2"] and not RUNNER, "only for the usual build")
    def test_a_static_link_is_small(self):
        declared = re.findall(r"\b(ktx_\w+)\(", (RELEASED / "include/ktxrt/pak.h").read_text())
        self.assertIn(self.linked_size([*declared, "ktx_runtime_create", "ktx_runtime_destroy", "ktx_runtime_error"]), range(10_000, 48_000))
        self.assertIn(self.linked_size(self.pinned("symbols.txt")), range(50_000, 200_000))
