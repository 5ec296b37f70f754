"""The benchmarks' inputs. Each is fetched or made once, under the build folder."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

BUILD = Path(os.environ["KTX_BUILD"])
DATA = BUILD / "bench"


def made_once(name, make):
    """The folder `name`, which `make` fills if it is not there yet."""
    folder = DATA / name
    if not folder.exists():
        print(f"(making {name})", flush=True)
        partial = DATA / f"{name}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        make(partial)
        partial.rename(folder)
        os.sync()
    return folder


def game(package, folder):
    """The data of a game that Debian packages. It is under the GPL, so it stays out of the project."""

    def fetch(place):
        subprocess.run(["apt-get", "download", "-qq", package], cwd=place, check=True, stderr=subprocess.DEVNULL)
        subprocess.run(["dpkg", "-x", next(place.glob("*.deb")), place], check=True)

    return made_once(package, fetch) / "usr/share/games" / folder


def pingus():
    return game("pingus-data", "pingus")


def supertux():
    return game("supertux-data", "supertux2")


def zipped(folder, name):
    def pack(place):
        subprocess.run(["zip", "-qr6", place / "all.zip", "."], cwd=folder, check=False, capture_output=True)

    return made_once(f"{name}-zip", pack) / "all.zip"


def small_files(count):
    """Files of 1 KiB, 200 to a folder."""

    def write(place):
        chance = random.Random(count)
        for i in range(count):
            folder = place / f"levels/area{i // 200:04}"
            if i % 200 == 0:
                folder.mkdir(parents=True)
            (folder / f"asset{i:06}.bin").write_bytes(chance.randbytes(1024))

    return made_once(f"files-{count}", write)


def huge_file():
    """5 GB, sparse, with some noise in every 64 MB."""

    def write(place):
        with open(place / "huge.bin", "wb") as file:
            for offset in range(0, 5 * 10**9, 64 << 20):
                file.seek(offset)
                file.write(random.Random(offset).randbytes(1 << 20))
            file.truncate(5 * 10**9)

    return made_once("huge", write)


def scene(count):
    """A project whose Main.ktx has a transform, a sprite and a script of four fields on each entity, and nine
    children to a parent."""
    chance = random.Random(count)

    def entity(i):
        def reals(n, scale):
            return [round(chance.uniform(-scale, scale), 3) for _ in range(n)]

        return {
            "id": chance.getrandbits(63) + 1,
            "name": f"Entity {i}",
            "tag": "Enemy",
            "components": {
                "Transform": {"Position": reals(3, 500), "Rotation": [0, 0, 0, 1], "Scale": [1, 1, 1]},
                "SpriteRenderer": {"Texture": "Textures/Player.png", "Color": [1, 1, 1, 1], "Order": i % 7},
                "Mover": {"Speed": reals(1, 9)[0], "Health": i % 100, "Heading": reals(2, 1), "Awake": i % 2 == 0},
            },
        }

    def write(place):
        subprocess.run([BUILD / "ktx-cook", "-q", "--init", place], check=True)
        fields = {"Speed": "float", "Health": "int", "Heading": "vec2", "Awake": "bool"}
        (place / "Assets/Mover.ktxtypes").write_text(json.dumps({"components": {"Mover": {"fields": fields}}}))
        roots = [{**entity(i), "children": [entity(i + j) for j in range(1, 10)]} for i in range(0, count, 10)]
        (place / "Assets/Scenes/Main.ktx").write_text(json.dumps({"entities": roots}))

    return made_once(f"scene-{count}", write)
