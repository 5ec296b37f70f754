"""Replays the fuzz targets' inputs."""

import subprocess
import unittest

from support import BUILD, ROOT, command_line


class Corpus(unittest.TestCase):
    def test_every_input_is_survived(self):
        for folder in sorted((ROOT / "tests/fuzz/corpus").iterdir()):
            with self.subTest(folder.name):
                done = subprocess.run(command_line(BUILD / f"tests/fuzz/fuzz_{folder.name}", *sorted(folder.iterdir())), cwd=ROOT,
                                      capture_output=True, timeout=300)
                self.assertEqual(done.returncode, 0, done.stderr.decode(errors="replace")[-3000:])
