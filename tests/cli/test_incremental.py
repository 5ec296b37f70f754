"""The cache, determinism, and what a failed cook leaves behind."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time

from support import BUILD, IS_WINDOWS, ProjectTest, command_line, encoded, picture

CONTROL_C_EXIT = 0xC000013A % 256


class Incremental(ProjectTest):
    def setUp(self):
        super().setUp()
        self.use_dungeon()
        self.cook()
        self.cache = self.folder / ".ktx-cache"

    def test_touching_every_file_cooks_nothing_and_leaves_the_pak_alone(self):
        before = self.pak.stat()
        for file in self.assets.rglob("*"):
            file.touch()
        result = self.cook("--explain")
        self.assertEqual((result["cooked"], result["cached"], result["explain"]), (0, 15, {}))
        self.cook("--no-cache")
        self.assertEqual((self.pak.stat().st_ino, self.pak.stat().st_mtime_ns), (before.st_ino, before.st_mtime_ns))

    def test_a_base_prefab_recooks_just_its_users(self):
        self.edit("Prefabs/Guard.prefab", '"Enemy"', '"Foe"')
        reasons = self.cook("--explain")["explain"]
        self.assertEqual(reasons.pop("Prefabs/Guard.prefab"), "its content changed")
        users = ("Prefabs/Boss.prefab", "Scenes/Entrance.ktx", "Scenes/Level2.ktx")
        self.assertEqual(reasons, {user: 'its input "Prefabs/Guard.prefab" changed' for user in users})
        self.assert_equals_clean_cook()

    def test_an_edit_that_keeps_size_and_time_is_seen(self):
        time.sleep(0.05)
        self.cook()
        before = (self.assets / "Game.ktxtypes").stat()
        self.edit("Game.ktxtypes", '"default": 20', '"default": 21')
        os.utime(self.assets / "Game.ktxtypes", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.cook("--explain")["explain"]["Prefabs/Bullet.prefab"], "the types changed")
        self.assert_equals_clean_cook()

    def test_random_edits_always_equal_a_clean_cook(self):
        chance = random.Random(1)
        for _ in range(30):
            number = chance.randrange(3)
            chance.choice([
                lambda: self.write(f"extra{number}.bin", chance.randbytes(chance.randrange(300000))),
                lambda: (self.assets / f"extra{number}.bin").unlink(missing_ok=True),
                lambda: self.write("Textures/Hero.png", encoded(picture(number))),
                lambda: self.write("Assets/Textures/Hero.png", encoded(picture(9))),
                lambda: shutil.rmtree(self.assets / "Assets", ignore_errors=True),
                lambda: self.write("Prefabs/Bullet.prefab", {"tag": str(number), "components": {"Bullet": {}}}),
                lambda: self.pak.write_bytes(b"spoilt"),
            ])()
            self.cook()
            self.assert_equals_clean_cook()

    def test_an_asset_named_only_by_a_default_changes_its_kind(self):
        self.write("More.ktxtypes", {"data": {"Note": {"fields": {"About": {"type": "Asset", "default": "x.ktx"}}}}})
        self.write("note.ktxasset", {"type": "Note"})
        for content in ({}, b"\xabKTX 11\xbb\r\n\x1a\n"):
            self.write("x.ktx", content)
            self.cook()
            self.assert_equals_clean_cook()

    def test_a_removed_asset_fails_its_cached_users(self):
        (self.assets / "Textures/Door.png").unlink()
        self.assertIn('no asset "Textures/Door.png"', self.errors())

    def test_a_damaged_cache_costs_only_time(self):
        chance = random.Random(2)
        self.write("large.bin", chance.randbytes(1 << 20) * 17)
        self.cook()
        good = self.pak.read_bytes()
        for _ in range(8):
            for file in self.cache.iterdir():
                data = bytearray(file.read_bytes())
                data[chance.randrange(len(data))] ^= 0x10
                file.write_bytes(data[: len(data) // 2 + 1] if chance.random() < 0.2 else data)
            self.pak.unlink()
            self.cook()
            self.assertTrue(self.pak.read_bytes() == good)
        self.assertIn("cannot add to the cache", self.cook("--cache", "data.pak/impossible")["text"])

    def test_the_cache_stays_bounded(self):
        chance = random.Random(3)
        for i in range(40):
            self.write("churn.bin", chance.randbytes(1 << 20))
            self.write(f"more/{i}.txt", str(i))
            self.assertEqual(self.cook()["cooked"], 2)
        self.assertLess(sum(file.stat().st_size for file in self.cache.iterdir()), 7 << 20)

    def test_cooks_share_a_cache_at_once(self):
        self.write("noise.bin", random.Random(4).randbytes(3 << 20))
        cooks = [subprocess.Popen(command_line(BUILD / "ktx-cook", "game", "-q", "-o", f"{i % 3}.pak"), cwd=self.folder) for i in range(6)]
        self.assertEqual([cook.wait() for cook in cooks], [0] * 6)
        self.assertEqual(self.cook()["cooked"], 0)
        self.assertEqual({(self.folder / f"{i}.pak").read_bytes() for i in range(3)}, {self.pak.read_bytes()})

    def test_the_bytes_depend_on_nothing_of_the_machine(self):
        shutil.copytree(self.folder / "game", self.folder / "else where")
        odd = {**os.environ, "LC_ALL": "de_DE.UTF-8", "LOCPATH": str(BUILD / "locales"), "TZ": "Asia/Tokyo", "MALLOC_PERTURB_": "165"}
        for jobs in ("1", "7"):
            self.cook("-j", jobs, "--no-cache", "-o", "other.pak", source="else where", env=odd)
            self.assertEqual(self.pak.read_bytes(), (self.folder / "other.pak").read_bytes())

    def test_growing_the_first_asset_moves_the_rest_unchanged(self):
        def after_first():
            self.cook()
            return self.pak.read_bytes()[self.query("list")[1]["offset"]:]

        self.write("0.bin", b"12345678" * 2 + b"x")
        before = after_first()
        self.write("0.bin", b"12345678" * 3 + b"x")
        self.assertEqual(after_first(), before)

    def test_equal_blobs_are_stored_once(self):
        self.write("copy.png", (self.assets / "Textures/Hero.png").read_bytes())
        self.cook()
        self.assertEqual(self.query("inspect", "copy.png")["offset"], self.query("inspect", "Textures/Hero.png")["offset"])
        self.tool("validate")

    def snapshot(self):
        return self.pak.read_bytes(), sorted(self.folder.glob("*")), sorted(self.cache.glob("*.blobs")), list(self.folder.rglob(".ktx-tmp*"))

    def test_check_writes_nothing(self):
        self.write("new.txt", "x")
        before = self.snapshot()
        self.assertEqual(self.cook("--check")["assets"], 16)
        self.assertEqual(self.snapshot(), before)

    def test_a_full_disk_leaves_the_old_pak(self):
        self.write("noise.bin", random.Random(5).randbytes(1 << 20))
        before = self.snapshot()

        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))
            if IS_WINDOWS:
                signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

        result = self.cook(status=1, preexec_fn=limit_files)
        self.assertIn("cannot write the pak", result["text"])
        self.assertEqual(self.snapshot(), before)

    def test_an_interrupted_or_killed_cook_leaves_no_trace(self):
        self.write("0.bin", random.Random(6).randbytes(2 << 20))
        with open(self.assets / "endless.bin", "wb") as file:
            file.truncate(1 << 38)
        shutil.rmtree(self.cache)
        before = self.snapshot()
        for number in (signal.SIGINT, signal.SIGKILL):
            cook = subprocess.Popen(command_line(BUILD / "ktx-cook", "game", "--no-cache"), cwd=self.folder)
            time.sleep(0.5)
            cook.send_signal(number)
            self.assertEqual(cook.wait(60), CONTROL_C_EXIT if IS_WINDOWS and number == signal.SIGINT else -number)
            self.assertEqual(self.snapshot(), before)
