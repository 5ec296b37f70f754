"""What is in a pak and why, stripping, moving, and the commands that update a shipped game."""

import html
import json
import random
import shutil
import subprocess

from support import BUILD, IS_WINDOWS, ProjectTest, encoded, not_on_windows, picture


class References(ProjectTest):
    def setUp(self):
        super().setUp()
        self.use_dungeon()

    def test_why_gives_a_chain_from_the_build_list(self):
        self.cook()
        deps = {asset["path"]: asset["deps"] for asset in self.query("list")}
        chain = [step["path"] for step in self.query("why", "Textures/Bullet.png")["chain"]]
        self.assertEqual((chain[0][:7], chain[-1]), ("Scenes/", "Textures/Bullet.png"))
        for user, used in zip(chain, chain[1:]):
            self.assertIn(used, deps[user])
        self.assertIn(b"No scene of the build list reaches it", self.tool("why", "Textures/Unused.png").stdout)

    def test_deps_gives_every_edge_once_in_both_directions(self):
        odd = "Odd &amp; name.prefab" if IS_WINDOWS else 'Odd "&amp; name.prefab'
        self.write(odd, {"prefab": "Prefabs/Bullet.prefab"})
        self.cook()
        edges = {(asset["path"], dep) for asset in self.query("list") for dep in asset["deps"]}
        tree = [(step["from"], step["path"]) for step in self.query("deps", "0")["deps"]]
        reached = {"Scenes/Entrance.ktx", *(path for _, path in tree)}
        self.assertEqual(sorted(tree), sorted(edge for edge in edges if edge[0] in reached))

        users = [(step["path"], step["from"]) for step in self.query("deps", "Textures/Bullet.png", "--reverse")["users"]]
        self.assertLessEqual(set(users), edges)
        dot = self.tool("deps", "Textures/Bullet.png", "--reverse", "--dot").stdout
        drawn = self.execute("dot", "-Tsvg", input=dot).stdout.decode()
        self.assertEqual(drawn.count('class="edge"'), len(users))
        self.assertIn(f">{html.escape(odd)}<", drawn)

    def test_strip_ships_what_scenes_keep_and_defaults_reach(self):
        self.write("Default.png", encoded(picture()))
        self.write("More.ktxtypes", {"data": {"Look": {"fields": {"Skin": {"type": "Texture", "default": "Default.png"}}}}})
        self.cook()
        everything = self.paths()
        for _ in range(2):
            self.assertEqual(self.cook("--strip")["dropped"], ["Textures/Unused.png"])
        self.assertEqual(self.paths(), [path for path in everything if path != "Textures/Unused.png"])
        self.tool("validate")
        self.cook()
        self.assertEqual(self.paths(), everything)

    def test_strip_refuses_with_no_roots(self):
        (self.folder / "game/ktx.json").write_text('{"redirects": {"Textures/Player.png": "Textures/Hero.png"}}')
        self.assertIn("--strip would ship nothing", self.errors("--strip"))


class Moving(ProjectTest):
    def move(self, old, new, status=0):
        return self.cook("--move", old, new, status=status)

    def files(self):
        return {path.relative_to(self.folder): path.read_bytes() for path in self.folder.glob("game/**/*") if path.is_file()}

    def write_project(self, text):
        (self.folder / "game/ktx.json").write_bytes(text.encode())

    def test_only_references_change_in_any_encoding(self):
        text = """// Art/a.png 😀\r\n{ "name": "Art/a.png",\r\n\t"components": {"SpriteRenderer": {"Texture" : "%s",}}}"""
        encodings = {"utf-8": "", "utf-8-sig": "", "utf-16-le": "\ufeff", "utf-16-be": "\ufeff"}
        self.write("Art/a.png", encoded(picture()))
        for name, mark in encodings.items():
            self.write(f"{name}.prefab", (mark + text % "./art\\\\A.png").encode(name))
        self.assertEqual(self.move("game/Assets/Art/a.png", "Bilder/é.png")["references"], 4)
        for name, mark in encodings.items():
            self.assertEqual((self.assets / f"{name}.prefab").read_bytes(), (mark + text % "Bilder/é.png").encode(name))
        self.cook("--werror")
        self.assertEqual(self.query("inspect", "Art/a.png")["path"], "Bilder/é.png")

    def test_folders_move_and_move_back(self):
        self.use_dungeon()
        self.cook()
        before = {asset["handle"]: asset["path"] for asset in self.query("list")}
        for folder in ("Textures", "Scenes", "Data", "Prefabs"):
            self.move(folder, f"New/{folder}")
        self.move("New/Scenes/Level2.ktx", "New/Scenes/Cellar.ktx")
        self.cook("--werror", "--strip")
        self.assertIn("New/Textures/Skins/Gold.png", self.paths())
        self.cook()
        for handle, path in before.items():
            self.assertEqual(self.query("inspect", handle)["path"].removeprefix("New/"), path.replace("Level2", "Cellar"))

        self.move("New/Textures", "Textures")
        self.cook("--werror")
        self.assertEqual(self.query("inspect", "Textures/Player.png")["path"], "Textures/Hero.png")
        (self.folder / "game/ktx.json").write_text('{"redirects": {"Textures/Player.png": "Textures/Hero.png"}}')
        self.cook("--werror")

    def assert_goes_on_when_killed(self, old, new):
        """Kills the move at each of its renames in turn, and gives how many runs that took."""
        if IS_WINDOWS:
            self.skipTest("wine's server does the renaming, out of strace's sight")
        shutil.copytree(self.folder / "game", self.folder / "start")
        self.move(old, new)
        expected = self.files()
        for step in range(1, 99):
            shutil.rmtree(self.folder / "game")
            shutil.copytree(self.folder / "start", self.folder / "game")
            killer = ["strace", "-o", "/dev/null", "-e", "trace=/^rename", "-e", f"inject=/^rename:signal=KILL:when={step}"]
            done = subprocess.run([*killer, BUILD / "ktx-cook", "game", "--move", old, new], cwd=self.folder, capture_output=True)
            if b"Operation not permitted" in done.stderr:
                self.skipTest("this machine does not allow tracing")
            self.move(old, new)
            self.assertEqual({path: data for path, data in self.files().items() if path.name[0] != "."}, expected)
            if done.returncode not in (-9, 137):
                break
        return step

    def test_a_move_that_is_killed_at_any_rename_goes_on(self):
        self.use_dungeon()
        self.assertGreater(self.assert_goes_on_when_killed("Textures", "Art"), 4)

    def test_a_killed_move_of_a_folder_with_excluded_files_goes_on(self):
        self.write("Old/a.txt", "a")
        self.write("Old/Drafts/b.txt", "b")
        self.write_project('{"exclude": ["Old/Drafts/"]}')
        self.assert_goes_on_when_killed("Old", "New")

    def test_a_killed_move_of_a_folder_with_a_dot_in_its_name_goes_on(self):
        self.write("v1.0/a.txt", "a")
        self.assert_goes_on_when_killed("v1.0", "v2.0")

    def test_a_killed_move_of_a_file_into_a_folder_goes_on(self):
        self.write("Docs/a.txt", "a")
        self.write("LICENSE", "b")
        self.assert_goes_on_when_killed("LICENSE", "Docs")
        self.assertTrue((self.assets / "Docs/LICENSE").exists())

    def test_a_killed_move_of_a_folder_of_tilesets_goes_on(self):
        self.write("Old/set.json", {"type": "tileset", "tilewidth": 8, "tileheight": 8})
        self.write("map.tmx", '<map tilewidth="8" tileheight="8"><tileset firstgid="1" source="Old/set.json"/></map>')
        self.assert_goes_on_when_killed("Old", "New")
        self.cook("--werror")

    def test_moving_back_leaves_the_project_file_well_formed(self):
        self.write("b.txt", "b")
        self.write("d.txt", "d")
        for before, after in (
            ('{"redirects": {\n    "a.txt": "b.txt"\n  }}', '{"redirects": {\n    "b.txt": "a.txt"\n  }}'),
            ('{"redirects": {\n    "c.txt": "d.txt",\n    "a.txt": "b.txt"\n}}', '{"redirects": {\n    "b.txt": "a.txt",\n    "c.txt": "d.txt"\n}}'),
            ('{"redirects": {"a.txt": "b.txt" /* x, y */, "c.txt": "d.txt"}}', '{"redirects": {\n    "b.txt": "a.txt", /* x, y */ "c.txt": "d.txt"}}'),
            ('{\r\n"redirects": {\n"a.txt": "b.txt",\n"c.txt": "d.txt"}}', '{\r\n"redirects": {\r\n    "b.txt": "a.txt",\n"c.txt": "d.txt"}}'),
        ):
            with self.subTest(before):
                self.write_project(before)
                self.move("b.txt", "a.txt")
                (self.assets / "a.txt").rename(self.assets / "b.txt")
                self.assertEqual((self.folder / "game/ktx.json").read_bytes().decode(), after)

    def test_older_names_keep_their_asset_when_another_takes_a_former_path(self):
        self.write("third.txt", "old")
        self.write("other.txt", "new")
        chain = '{"redirects": {"first.txt": "second.txt", "second.txt": "third.txt"}}'
        self.write_project(chain)
        self.assertEqual(self.move("third.txt", "second.txt")["text"], "")
        (self.assets / "second.txt").rename(self.assets / "third.txt")
        self.write_project(chain)
        warnings = self.move("other.txt", "second.txt")["text"]
        self.cook("--werror")
        self.assertEqual([self.tool("cat", f"{name}.txt").stdout for name in ("first", "second")], [b"old", b"new"])
        self.assertRegex(warnings, 'second.txt: warning: .*no longer leads to "third.txt"')

    def test_a_move_warns_of_patterns_that_it_leaves_behind(self):
        self.write("Skins/a.txt", "a")
        self.write("Skins/b.txt", "b")
        self.write_project('{"keep": ["Skins/**", "**/b.txt"], "rules": [{"match": "Skins/a.*", "codec": "none"}]}')
        self.assertEqual(self.move("Skins/b.txt", "b.txt")["text"], "")
        self.assertEqual(self.move("Skins", "Looks")["text"], "")
        self.assertRegex(self.move("Looks/a.txt", "a.txt")["text"], '(?s)(?=.*"Looks/a.\\*" no longer applies).*"keep" no longer')

    @not_on_windows("wine shows no symbolic links")
    def test_a_link_is_renamed_but_not_taken_from_its_folder(self):
        self.write("../a.txt", "a")
        (self.assets / "link.txt").symlink_to("../a.txt")
        self.assertIn("symbolic link", self.move("link.txt", "Sub/link.txt", status=1)["text"])
        self.move("link.txt", "other.txt")
        self.assertEqual((self.assets / "other.txt").read_text(), "a")

    def test_the_old_path_may_be_in_any_case(self):
        self.write("Old/Note.txt", "a")
        self.move("old/note.TXT", "New/")
        self.cook()
        self.assertEqual(self.query("inspect", "Old/Note.txt")["path"], "New/Note.txt")

    def test_refusals_change_nothing(self):
        self.use_dungeon()
        before = self.files()
        for old, new, why in (
            ("Textures/Hero.png", "Textures/Door.png", "exists already"),
            ("Textures/Hero.png", "textures/door.png", "exists already" if IS_WINDOWS else "same handle"),
            ("Textures/Hero.png", "../Hero.png", "not a place for assets"),
            ("Textures/Hero.png", "Hero.txt", "another kind"),
            ("Textures/Nobody.png", "Textures/Door.png", "no such file"),
            ("Textures", "Textures/Inner", "into itself"),
        ):
            self.assertIn(why, self.move(old, new, status=1)["text"])
        self.assertEqual(self.files(), before)


class Updates(ProjectTest):
    def run_pak(self, *arguments, status=0):
        done = self.execute(BUILD / "ktx-pak", *arguments, "--json", status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr.decode()

    def test_diff_names_assets_and_fields(self):
        self.write("gone.txt", "a")
        health = {"components": {"Health": {"fields": {"Max": "int"}}}}
        self.write("T.ktxtypes", health)
        self.write("A.ktx", {"entities": [{"id": 1, "name": "Orc", "components": {"Health": {"Max": 5}}}, {"id": 2}]})
        self.cook("-o", "old.pak")
        (self.assets / "gone.txt").rename(self.assets / "new.txt")
        self.write("A.ktx", {"entities": [{"id": 3}, {"id": 1, "name": "Orc", "components": {"Health": {"Max": 7}}}]})
        self.cook()

        diff = self.run_pak("diff", "old.pak", "data.pak")
        self.assertEqual([[item["path"] for item in diff[kind]] for kind in ("added", "removed", "changed")], [["new.txt"], ["gone.txt"], ["A.ktx"]])
        fields = [(item["entity"], item["field"], item.get("old"), item.get("new")) for item in diff["changed"][0]["fields"]]
        self.assertEqual(fields, [("2", "", {}, None), ("3", "", None, {}), ("1", "Health.Max", 5, 7)])
        self.assertIn(b"Orc (1): Health.Max: 5 -> 7", self.execute(BUILD / "ktx-pak", "diff", "old.pak", "data.pak").stdout)

    def test_diff_shows_where_long_values_differ(self):
        for output, last in (("old.pak", "rain"), ("data.pak", "snow")):
            self.write("A.ktx", {"entities": [{"id": 1, "tag": "é" * 100 + last}]})
            self.cook("-o", output)
        self.assertRegex(self.execute(BUILD / "ktx-pak", "diff", "old.pak", "data.pak").stdout.decode(), r'tag: \.\.\.é+rain" -> \.\.\.é+snow"')

    def test_growing_the_first_asset_changes_only_its_blob_and_the_index(self):
        chance = random.Random(14)
        first = chance.randbytes(1500)
        self.write("a.bin", first)
        self.write("b.bin", chance.randbytes(5 << 20))
        self.cook("-o", "old.pak")
        self.run_pak("patch", "old.pak", "old.pak", "-o", "patch.pak")
        self.assertEqual(self.run_pak("list", "patch.pak"), [])
        self.assertEqual(self.run_pak("diff", "old.pak", "old.pak")["download_size"], 0)

        self.write("a.bin", first + b"12345678")
        self.cook()
        rest = self.query("inspect", "b.bin")["offset"]
        self.assertTrue((self.folder / "old.pak").read_bytes().endswith(self.pak.read_bytes()[rest:]))
        self.assertEqual(self.run_pak("diff", "old.pak", "data.pak")["download_size"], (1 << 20) + 16)
        self.assertLess(self.run_pak("patch", "old.pak", "data.pak", "-o", "patch.pak")["size"], 700)
        self.assertEqual([asset["path"] for asset in self.run_pak("list", "patch.pak")], ["a.bin"])
        self.assertTrue(self.run_pak("validate", "patch.pak")["ok"])

    def test_apply_works_in_place_and_refuses_a_wrong_or_damaged_base(self):
        self.use_dungeon()
        old_id = self.cook("-o", "old.pak")["content_id"]
        self.edit("Game.ktxtypes", '"enums": {', '"enums": { "Added": ["One"],')
        new_id = self.cook()["content_id"]
        self.run_pak("patch", "old.pak", "data.pak", "-o", "patch.pak")
        self.assertRegex(self.run_pak("apply", "data.pak", "patch.pak", "-o", "out.pak", status=1), f"{old_id}.*{new_id}")
        self.assertIn("this is a patch", self.run_pak("cat", "patch.pak", "0", status=1))
        self.run_pak("patch", "old.pak", "data.pak", "-o", "old.pak", status=2)

        damaged = bytearray((self.folder / "old.pak").read_bytes())
        damaged[self.run_pak("inspect", "old.pak", "Audio/Theme.wav")["offset"] + 3] ^= 1
        (self.folder / "bad.pak").write_bytes(damaged)
        self.assertIn("Audio/Theme.wav: a block is damaged", self.run_pak("apply", "bad.pak", "patch.pak", "-o", "out.pak", status=1))
        self.assertFalse((self.folder / "out.pak").exists())

        self.run_pak("apply", "old.pak", "patch.pak", "-o", "old.pak")
        self.assertEqual((self.folder / "old.pak").read_bytes(), self.pak.read_bytes())
