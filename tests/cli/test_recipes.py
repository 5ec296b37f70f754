"""The build-system recipes in samples/, and what is installed beside the tools."""

import re
import shutil
import time

from installed import InstalledTest
from support import BUILD, ROOT

MAIN = """#include "assets.h"
int main(void) { ktx_runtime *rt = 0; ktx_runtime_create(0, &rt); int status = KtxRegisterTypes(rt); ktx_runtime_destroy(rt); return status; }
"""


class Installed(InstalledTest):
    def use_recipe(self, name):
        shutil.copytree(ROOT / "samples" / name, self.folder, dirs_exist_ok=True)
        (self.folder / "main.c").write_text(MAIN)

    def check_rebuilds(self, *tool, out=".", odd_name="a b#$:.txt", always_cooks=False):
        self.pak = self.folder / out / "data.pak"
        made = [self.pak, self.folder / out / "app"]

        def build():
            """Whether it ran the cook, and whether it remade each of the pak and the program."""
            time.sleep(0.03)
            before = [file.exists() and file.stat().st_mtime_ns for file in made]
            ran = b" cached)" in self.execute(*tool, env=self.env).stdout
            time.sleep(0.03)
            return [ran, *(file.stat().st_mtime_ns != old for file, old in zip(made, before))]

        self.write(odd_name, "a")
        cooked = not always_cooks
        self.assertEqual([build(), build()], [[cooked, True, True], [False] * 3])
        self.execute(made[1], env=self.env)
        for change, compiles in (
            (lambda: self.write(odd_name, "b"), False),
            (lambda: self.write("new/b.txt", "b"), True),
            ((self.assets / "new/b.txt").unlink, True),
        ):
            change()
            self.assertEqual([build(), build()], [[cooked, True, compiles], [False] * 3])
            self.assert_equals_clean_cook()

        self.write("$(shell touch ran);x=y", "")
        build()
        self.assertEqual((len(self.paths()), list(self.folder.rglob("ran"))), (2, []))

    def test_make(self):
        self.use_recipe("make")
        self.check_rebuilds("make")
        (self.folder / "assets.h").unlink()
        self.execute("make", env=self.env)

    def test_ninja(self):
        self.use_recipe("ninja")
        self.check_rebuilds("ninja")

    def test_cmake_with_ninja(self):
        self.use_recipe("cmake")
        self.execute("cmake", "-B", "out", "-G", "Ninja", env=self.env)
        self.check_rebuilds("cmake", "--build", "out", out="out", odd_name="a b.txt")

    def test_cmake_with_make(self):
        self.use_recipe("cmake")
        self.execute("cmake", "-B", "out", "-G", "Unix Makefiles", env=self.env)
        self.check_rebuilds("cmake", "--build", "out", out="out", always_cooks=True)

    def test_man_pages_render_every_option(self):
        for tool in ("ktx-cook", "ktx-pak"):
            done = self.execute("groff", "-man", "-Tascii", "-ww", "-P-cbou", f"usr/share/man/man1/{tool}.1")
            self.assertEqual(done.stderr, b"")
            options = {word for word in self.execute(BUILD / tool, "--help").stdout.split() if word.startswith(b"--")}
            self.assertLessEqual(options, set(done.stdout.split()))

    def test_every_link_of_the_installed_docs_leads_to_a_file(self):
        docs = self.folder / "usr/share/doc/ktx"
        links = [link for page in docs.glob("*.md") for link in re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text())]
        self.assertGreater(len(links), 30)
        self.assertEqual([link for link in links if not (docs / link).exists()], [])

    def test_completion(self):
        def completed(*words):
            script = """. usr/share/bash-completion/completions/$1; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ktx; echo "${COMPREPLY[*]}" """
            return self.execute("bash", "-c", script, "bash", *words, env=self.env).stdout.decode().strip()

        self.write("$(touch ran) a.txt", "")
        self.cook()
        self.assertEqual(completed("ktx-cook", "--w"), "--watch --werror")
        self.assertEqual(completed("ktx-cook", "--codec", "zl"), "zlib")
        self.assertEqual(completed("ktx-pak", "d"), "deps diff")
        self.assertEqual(completed("ktx-pak", "cat", "data.pak", ""), r"\$\(touch\ ran\)\ a.txt")
