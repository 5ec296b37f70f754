"""Plays the sample game headless, from scripted input."""

import os

from PIL import Image

from support import BUILD, ProjectTest

GOLD, BLUE, FROST = (255, 216, 102), (65, 166, 246), (115, 239, 247)


class Game(ProjectTest):
    def play(self, *lines):
        headless = {**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "SDL_RENDER_DRIVER": "software",
                    "XDG_DATA_HOME": str(self.folder)}
        done = self.execute(BUILD / "game/game", BUILD / "game/data.pak", "--replay", input="\n".join(lines).encode(), env=headless)
        self.assertEqual(done.stderr, b"")
        return done.stdout.decode().splitlines()

    def colors(self, name, x, y, reach=8):
        return set(Image.open(self.folder / name).crop((x - reach, y - reach, x + reach, y + reach)).getdata())

    def test_a_trip_to_the_forest_and_back(self):
        states = self.play("1", "hall.bmp", "1 t", "gold.bmp", "90 a", "loading.bmp", "13", "20 a", "50 _", "forest.bmp",
                           "33 d", "8 w", "90", "back.bmp")
        self.assertEqual(states[0], "The Hall: score 0, Sling, 0 bullets, 0 enemies, music started 1 time(s)")
        self.assertEqual(states[3], "The Forest: score 10, Wand, 4 bullets, 5 enemies, music started 1 time(s)")
        self.assertEqual(states[4], "The Hall: score 20, Wand, 0 bullets, 0 enemies, music started 1 time(s)")

        self.assertIn(BLUE, self.colors("hall.bmp", 152, 104))
        self.assertNotIn(BLUE, self.colors("gold.bmp", 152, 104))
        self.assertEqual(self.colors("loading.bmp", 110, 96, 2), {GOLD})
        self.assertNotIn(GOLD, self.colors("loading.bmp", 210, 96, 2))
        self.assertIn(FROST, self.colors("forest.bmp", 200, 104, 28))
        self.assertEqual(self.colors("back.bmp", 152, 104), self.colors("gold.bmp", 152, 104))
