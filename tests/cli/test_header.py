"""The generated header, and mods."""

import subprocess

from support import BUILD, CFLAGS, ROOT, ProjectTest, encoded, picture

PROGRAM = r"""
#include <errno.h>
#include <stdio.h>
#include "game.h"
int main(void)
{
    ktx_runtime *rt;
    if (ktx_runtime_create(NULL, &rt) || ktx_pak_mount(rt, "data.pak", NULL, NULL) || KtxRegisterTypes(rt))
        return 1;
    const KtxOdd *odd = (const KtxOdd *)ktx_data_load(rt, "odd", "Odd", NULL);
    printf("%s %d %s %d %s", ktx_asset_path(rt, KTX_ASSET_TEXTURES_HERO_PNG), odd->class_, odd->errno_,
           odd->grid.items[1].items[0], odd->tree.kids.items[0].mood == Ktxint_t_a_b ? "nested" : "wrong");
    ktx_runtime_destroy(rt);
    return 0;
}
"""

JSON_PROGRAM = r"""
#include <stdio.h>
#include <string.h>
#include "game.h"
int main(void)
{
    ktx_json_desc desc = { .struct_size = sizeof desc };
    desc.types = KtxTypes(&desc.type_count);
    ktx_json *json;
    KtxHealth health;
    const char *text = "{\"Loot\": [{\"Item\": 18446744073709551615}]}";
    if (ktx_json_create(&desc, &json) || ktx_json_read(json, "Health", text, strlen(text), &health))
        return 1;
    puts(ktx_json_write(json, "Health", &health, 0));
    ktx_json_destroy(json);
    return 0;
}
"""


class Header(ProjectTest):
    def compile(self, compiler, *language, status=0):
        libraries = subprocess.run(["pkg-config", "--libs", "libzstd", "zlib"], capture_output=True, text=True).stdout.split()
        self.execute(compiler, *language, *CFLAGS, "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", "main.c", "-x", "none",
                     f"-I{ROOT}/runtime/include", f"-I{ROOT}/formats/base/include", BUILD / "libktxrt.a", *libraries, "-pthread", "-lm",
                     status=status)

    def test_it_compiles_and_works_whatever_things_are_named(self):
        self.use_dungeon()
        names = ("a b", "a-b", "9lives", "_", "__LINE__", "NULL", "INT32_MAX", "ktx_handle", "size_t", "KtxOdd", "é", "*/", "new")
        fields = {name: {"type": "long", "default": -(2**63), "doc": "*/ /* ??/\n\\ \u202e"} for name in names}
        fields |= {"class": "int", "errno": {"type": "string", "default": '"??/\n'}, "grid": "int[][]", "tree": "Tree", "on": "Event"}
        self.write("Odd.ktxtypes", {
            "enums": {"int t": ["a b", "a_b", "NULL"]},
            "structs": {"Tree": {"fields": {"kids": "Tree[]", "mood": "int t", "none": "Empty"}}, "Empty": {}, "RegisterTypes": {}},
            "data": {"Odd": {"fields": fields}},
        })
        self.write("odd.ktxasset", {"type": "Odd", "fields": {"class": 5, "errno": "text", "grid": [[], [8]], "tree": {"kids": [{}]}}})
        for name in ("a b.txt", "a_b.txt", "日本.txt", "x*/y??/z.txt", "line\nbreak.txt"):
            self.write(name, "")
        self.cook("--header", "game.h")
        (self.folder / "main.c").write_text(PROGRAM)
        for command in (("cc", "-std=c11"), ("c++", "-x", "c++", "-std=c++11")):
            self.compile(*command)
            self.assertEqual(self.execute("./a.out").stdout, b"Textures/Hero.png 5 text 8 nested")

        before = (self.folder / "game.h").stat().st_mtime_ns
        self.write("Textures/Hero.png", encoded(picture()))
        self.cook("--header", "game.h")
        self.assertEqual((self.folder / "game.h").stat().st_mtime_ns, before)

        (self.folder / "main.c").write_text(PROGRAM.replace("HERO", "HERRO"))
        self.compile("cc", status=1)

    def test_a_name_that_clashes_with_nothing_is_kept(self):
        self.write("T.ktxtypes", {"enums": {"Piece": ["T", "t"]}, "structs": {"Step": {"fields": {"Delta_T": "int"}}}})
        self.cook("--header", "game.h")
        for expected in ("KtxPiece_T = 0", "KtxPiece_t = 1", "int32_t Delta_T;"):
            self.assertIn(expected, (self.folder / "game.h").read_text())

    def test_its_types_go_to_and_from_json_with_their_defaults(self):
        self.use_dungeon()
        self.cook("--header", "game.h")
        (self.folder / "main.c").write_text(JSON_PROGRAM)
        self.compile("cc", "-std=c11")
        self.assertEqual(self.execute("./a.out").stdout, b'{"Max":100,"Loot":[{"Item":18446744073709551615,"Chance":1}]}\n')

    def test_init_with_another_mode_makes_nothing(self):
        for mode in (["--check"], ["--watch"], ["--move", "a", "b"]):
            self.execute(BUILD / "ktx-cook", "--init", "new", *mode, status=2)
        self.assertFalse((self.folder / "new").exists())

    def test_the_readmes_example_runs(self):
        self.execute(BUILD / "ktx-cook", "--init", "new")
        self.cook("--header", "assets.h", source="new")
        (self.folder / "main.c").write_text((ROOT / "README.md").read_text().split("```c\n")[1].split("```")[0])
        self.compile("cc", "-std=c11")
        self.execute("./a.out")


class Mods(ProjectTest):
    def test_references_to_the_base_are_checked_and_not_shipped_again(self):
        self.cook("-o", "base.pak", source=ROOT / "tests/projects/dungeon")
        guard = {"prefab": "Prefabs/Guard.prefab", "overrides": {"shot": None}, "components": {"Door": {"LeadsTo": "Level 2"}}}
        self.write("Mod.ktx", {"entities": [guard, {"components": {"SpriteRenderer": {"Texture": "Textures/Player.png"}}}]})
        self.errors()
        self.cook("--base", "base.pak", "--werror")
        self.tool("validate")
        self.assertEqual(self.paths(), ["Mod.ktx"])
        self.assertEqual([entity["name"] for entity in self.entities("Mod")], ["Guard", "Key", ""])
        self.assertLessEqual({"Textures/Hero.png", "Scenes/Level2.ktx"}, set(self.query("inspect", "Mod")["deps"]))

        self.edit("Mod.ktx", "Player.png", "Herro.png")
        self.assertIn('did you mean "Textures/Hero.png"', self.errors("--base", "base.pak"))
