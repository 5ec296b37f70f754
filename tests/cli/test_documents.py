"""Scenes, prefabs, data assets and types: what they cook to, and the faults that are caught."""

import math
import resource

from support import ProjectTest, encoded, picture, xxh3


class Meaning(ProjectTest):
    def setUp(self):
        super().setUp()
        self.use_dungeon()

    def test_dungeon_cooks_clean_and_what_cat_prints_cooks_to_the_same(self):
        self.assertEqual(self.cook()["diagnostics"], [])
        first = {asset["path"]: (asset["hash"], self.tool("cat", asset["path"]).stdout) for asset in self.query("list")}
        self.tool("extract", "-o", "again")
        self.assertEqual(self.cook(source="again")["diagnostics"], [])
        again = {asset["path"]: (asset["hash"], self.tool("cat", asset["path"]).stdout) for asset in self.query("list")}
        self.assertEqual(first, again)

    def test_a_colour_in_bytes_and_a_quaternion_in_degrees_are_warnings(self):
        for color, rotation, count in (([4, 2.5, 1], [0, 0, 0.71, 0.71], 0), ([255, 128, 0], [0, 0, 90, 1], 2), ([1, 1, 1, 255], [0, 0, 90], 1)):
            self.write("a.prefab", {"components": {"SpriteRenderer": {"Color": color}, "Transform": {"Rotation": rotation}}})
            self.assertEqual(self.cook()["warnings"], count)

    def test_handles_hashes_and_named_ids_match_xxhsum(self):
        self.cook()
        theme = self.query("inspect", "Audio/Theme.wav")
        self.assertEqual(int(theme["handle"], 16), xxh3(b"audio/theme.wav"))
        self.assertEqual(int(theme["hash"], 16), xxh3((self.assets / "Audio/Theme.wav").read_bytes()))
        ids = {entity["name"]: int(entity["id"]) for entity in self.entities("0")}
        self.assertEqual((ids["Player"], ids["Gate"], ids["Music"]), (2**64 - 1, 2**53 + 1, xxh3(b"music")))

    def test_each_instance_links_within_itself(self):
        self.cook()
        roots = {entity["name"]: entity for entity in self.cat("Entrance")["entities"]}
        keys = [roots[name]["children"][0]["id"] for name in ("Left", "Right")]
        self.assertEqual([roots[name]["components"]["Carrier"]["Item"] for name in ("Left", "Right")], keys)
        self.assertNotEqual(*keys)
        self.assertEqual(roots["Gate"]["components"]["Door"]["Key"], keys[0])
        self.assertEqual([len(roots[name]["children"]) for name in ("Left", "Right")], [2, 1])

    def test_variants_merge_and_the_outermost_override_wins(self):
        self.write("Prefabs/Room.prefab", {"children": [{"id": "b", "prefab": "Prefabs/Boss.prefab", "children": [{"name": "Hat"}]}]})
        room = {"id": "r", "prefab": "Prefabs/Room.prefab", "overrides": {"b/shot": {"components": {"Bullet": {"Speed": 1}}}}}
        self.write("S.ktx", {"entities": [room, {"components": {"Door": {"Key": "r/b/key"}}}]})
        self.cook("--werror")
        _, boss, key, shot, hat, door = self.entities("S")
        self.assertEqual((boss["name"], boss["tag"], hat["name"]), ("Boss", "Enemy", "Hat"))
        self.assertEqual(boss["components"]["Health"], {"Max": 500, "Loot": [{"Item": "Prefabs/Bullet.prefab", "Chance": 0.25}]})
        self.assertNotIn("Patrol", boss["components"])
        self.assertEqual(shot["components"]["Bullet"]["Speed"], 1)
        self.assertEqual(door["components"]["Door"]["Key"], key["id"])
        self.assertIn("Prefabs/Room.prefab (lazy)", self.tool("deps", "S").stdout.decode())

    def test_a_prefab_is_a_dependency_even_where_another_nests_it(self):
        self.write("S.ktx", {"entities": [{"prefab": "Prefabs/Boss.prefab"}, {"prefab": "Prefabs/Guard.prefab"}]})
        self.cook()
        self.assertIn("Prefabs/Guard.prefab", self.query("inspect", "S")["deps"])

    def test_a_link_to_a_removed_entity_becomes_null_with_a_warning(self):
        self.edit("Scenes/Entrance.ktx", '"shot": null', '"key": null')
        self.assertIn("becomes null", self.cook()["text"])
        right = next(entity for entity in self.entities("0") if entity["name"] == "Right")
        self.assertIsNone(right["components"]["Carrier"]["Item"])

    def test_an_override_under_a_removed_entity_is_a_warning_in_either_order(self):
        self.write("Arm.prefab", {"children": [{"id": "arm", "children": [{"id": "hand"}]}, {"id": "leg"}]})
        overrides = [("arm", None), ("leg", {"name": "Leg"}), ("hand", {"name": "Hand"})]
        for ordered in (overrides, reversed(overrides)):
            self.write("S.ktx", {"entities": [{"prefab": "Arm.prefab", "overrides": dict(ordered)}]})
            self.assertEqual([found["message"] for found in self.cook()["diagnostics"]],
                             ['another override removes "hand", so this does nothing'])

    def test_the_spelling_of_a_bound_changes_no_byte(self):
        text = '{"structs": {"S": {"fields": {"A": {"type": "float", "min": %s}, "B": {"type": "long", "max": %s}}}}}'
        self.write("More.ktxtypes", text % ("0", "100"))
        self.cook()
        self.write("More.ktxtypes", text % ("0.0", "1e2"))
        self.assertFalse(self.cook()["changed"])

    def test_a_variant_adds_a_child_beside_namesakes_that_were_renamed_or_removed(self):
        self.write("A.prefab", {"id": "root", "children": [{"id": "first", "name": "Hat"}, {"name": "Hat"}]})
        self.write("Less.prefab", {"id": "root", "prefab": "A.prefab", "overrides": {"first": None}})
        self.write("More.prefab", {"id": "root", "prefab": "Less.prefab", "children": [{"name": "Hat"}]})
        self.write("Cap.prefab", {"id": "root", "prefab": "A.prefab", "overrides": {"first": {"name": "Cap"}}, "children": [{"name": "Hat"}]})
        self.cook("--werror")
        for variant, count in (("More.prefab", 2), ("Cap.prefab", 3)):
            ids = [child["id"] for child in self.cat(variant)["children"]]
            self.assertEqual(len(set(ids)), count)
            self.assertEqual(ids[-2], self.cat("A.prefab")["children"][1]["id"])

    def test_a_set_action_names_each_field_once_and_at_least_one(self):
        self.write("More.ktxtypes", {"components": {"Lamp": {"fields": {"Glow": {"type": "int", "formerly": "Power"}}}}})
        for fields, status, expected in (({"Glow": 1, "Power": 2}, 1, "former name"), ({}, 0, "sets no field")):
            event = [{"Target": "e", "Set": {"Lamp": fields}}]
            self.write("S.ktx", with_components({"Lamp": {}, "Checkpoint": {"OnReached": event}}))
            (fault,) = self.cook(status=status)["diagnostics"]
            self.assertIn(expected, fault["message"])

    def test_an_extraction_with_an_inner_assets_folder_and_a_partial_default_cooks_to_the_same(self):
        slot = {"Icon": {"type": "Texture", "required": True}, "Count": {"type": "int", "min": 1}, "Row": "int"}
        self.write("More.ktxtypes", {"structs": {"Slot": {"fields": slot}},
                                     "data": {"Bag": {"fields": {"First": {"type": "Slot", "default": {"Row": 2}}}}}})
        self.write("assets/inner.txt", "x")
        self.cook()
        first = {asset["path"]: asset["hash"] for asset in self.query("list")}
        self.tool("extract", "-o", "again")
        self.cook("--werror", source="again")
        self.assertEqual({asset["path"]: asset["hash"] for asset in self.query("list")}, first)

    def test_extracting_over_older_types_warns(self):
        self.cook()
        for _ in range(2):
            self.assertEqual(self.tool("extract", "-o", "again").stderr, b"")
        self.edit("Game.ktxtypes", '"default": 20', '"default": 21')
        self.cook()
        self.assertIn(b"Types.ktxtypes: warning: left as it is", self.tool("extract", "-o", "again").stderr)

    def test_euler_angles_apply_about_z_then_x_then_y(self):
        def times(a, b):
            (x, y, z, w), (p, q, r, s) = a, b
            return [w*p + x*s + y*r - z*q, w*q - x*r + y*s + z*p, w*r + x*q - y*p + z*s, w*s - x*p - y*q - z*r]

        def about(axis, degrees):
            half = math.radians(degrees) / 2
            return [math.sin(half) * (axis == i) for i in range(3)] + [math.cos(half)]

        self.write("S.ktx", {"entities": [{"components": {"Transform": {"Rotation": [30, -410, 200]}}}]})
        self.cook()
        expected = times(about(1, -410), times(about(0, 30), about(2, 200)))
        for got, wanted in zip(self.entities("S")[0]["components"]["Transform"]["Rotation"], expected):
            self.assertAlmostEqual(got, wanted, 6)

    def test_every_field_type_keeps_its_value(self):
        values = {"bool": True, "int": -5, "uint": 2**32 - 1, "long": -(2**63), "ulong": 5000000000000001, "float": 0.1,
                  "double": 1e-300, "string": 'é"\n', "vec4": [1, 2, 3, 4], "int[][]": [[1], [], [2, 3]], "Element": "Ice",
                  "Asset": "Audio/Theme.wav", "Scene": "Scenes/Level2.ktx", "Event": [{"Reach": "HintSeen"}]}
        fields = {name: {"type": name, "formerly": f"old {name}"} for name in values}
        self.write("More.ktxtypes", {"data": {"All": {"fields": fields}}, "components": {"Camera": {"fields": {"Mine": "int"}}}})
        self.write("all.ktxasset", {"type": "All", "fields": values})
        self.write("old.ktxasset", {"type": "All", "fields": {f"old {name}": value for name, value in values.items()}})
        self.write("S.ktx", {"entities": [{"components": {"Camera": {"Mine": 1}}}]})
        self.cook("--werror")
        self.assertEqual(self.cat("all")["fields"], values)
        self.assertEqual(self.cat("old")["fields"], values)

    def test_a_large_enum_cooks_quickly(self):
        self.write("More.ktxtypes", {"enums": {"Phrase": [f"Phrase{i}" for i in range(200_000)]}})
        self.cook(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20)))

    def test_files_as_editors_save_them_cook_alike(self):
        self.cook()
        text = (self.assets / "Scenes/Entrance.ktx").read_text().replace("{", '{ /* note */ "$schema": "x",', 1)
        for form in (text.encode("utf-8-sig"), text.encode("utf-16"), b"\xfe\xff" + text.encode("utf-16-be"), text.replace("\n", "\r\n")):
            self.write("Scenes/Entrance.ktx", form)
            self.assertFalse(self.cook()["changed"])

    def test_a_schema_key_is_ignored_in_every_object(self):
        self.write("More.ktxtypes", {"enums": {"Rank2": {"Low": 1}}})
        self.write("S.ktx", with_action({"Target": "e", "Set": {"Transform": {"Scale": [2, 2, 2]}}}))
        self.cook()
        for path in [self.folder / "game/ktx.json", *self.assets.rglob("*.ktx*"), *self.assets.rglob("*.prefab")]:
            path.write_text(path.read_text().replace("{", '{"$schema": "x",'))
        self.assertFalse(self.cook("--werror")["changed"])

    def test_other_spellings_resolve(self):
        self.write("e\u0301.png", encoded(picture()))
        self.write("S.ktx", {"entities": [{"prefab": "prefabs\\bullet.prefab", "components": {"SpriteRenderer": {"Texture": "\u00e9.png"}}}]})
        (warning,) = self.cook()["diagnostics"]
        self.assertIn("letter case", warning["message"])
        self.assertEqual(self.query("inspect", "S")["deps"], ["Prefabs/Bullet.prefab", "\u00e9.png"])


def with_components(components):
    return {"entities": [{"id": "e", "components": components}]}


def with_action(action):
    return with_components({"Checkpoint": {"OnReached": [action]}})


FAULTS = [
    ("a.ktx", '{"entities": [{"name": "x"', "cut off"),
    ("b.ktx", '{"name": "C:\\users"}', "unknown escape"),
    ("c.ktx", '{"name": "a\\u0000b"}', "\\u0000"),
    ("d.ktx", "{} trailing", "follows the end"),
    ("e.ktx", '{"name": "a", "name": "b"}', "repeated"),
    ("f.ktx", b'{"name": "\xe9"}', "not UTF-8"),
    ("g.ktx", {"Entities": []}, 'did you mean "entities"'),
    ("h.ktx", '{"entities": ' + "[" * 300 + "]" * 300 + "}", "256 deep"),
    ("i.ktx", with_components({"Helth": {}}), 'did you mean "Health"'),
    ("j.ktx", with_components({"Health": {"Mxa": 1}}), 'did you mean "Max"'),
    ("k.ktx", with_components({"Health": {"Max": 1.5}}), "whole number"),
    ("l.ktx", with_components({"Health": {"Loot": [{"Chance": 2}]}}), "maximum of 1"),
    ("m.ktx", with_components({"SpriteRenderer": {"Texture": "Textures/Herro.png"}}), 'did you mean "Textures/Hero.png"'),
    ("n.ktx", with_components({"Health": {"Loot": [{"Item": "Textures/Hero.png"}]}}), "is a texture, but a prefab"),
    ("o.ktx", with_components({"Player": {"Weapon": "armor"}}), "is a Armor, but a WeaponData"),
    ("p.ktx", with_components({"Door": {"Key": "nobody"}}), 'no entity has the id "nobody"'),
    ("q.ktx", with_action({"Target": "e", "Call": "Door.Open"}), "has no Door"),
    ("r.ktx", with_action({"Target": "e", "Call": "Door.Opn"}), 'did you mean "Open"'),
    ("s.ktx", with_action({"Reach": "HintSean"}), 'did you mean "HintSeen"'),
    ("t.ktx", '{"entities": [\n{"id": 7},\n{"id": "7"}]}', "first used at 2:8"),
    ("u.ktx", {"entities": [{"prefab": "Prefabs/Boss.prefab", "overrides": {"kye": None}}]}, 'did you mean "key"'),
    ("v.ktx", {"entities": [{"id": 0}]}, "an id is"),
    ("w.ktx", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main\n", "merge-conflict"),
    ("x.prefab", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
    ("y.prefab", "(pingus-prefab)", "--raw"),
    ("z.ktxasset", {"type": "MagicWeapon", "fields": {"Element": "Ise"}}, 'did you mean "Ice"'),
    ("za.ktxasset", {"type": "Armor"}, 'required field "Weight"'),
    ("zb.ktx", with_components({"Door": {"LeadsTo": "Twin"}}), '"One/Twin.ktx", "Two/Twin.ktx"'),
    ("zc.ktxtypes", {"structs": {"S": {"fields": {"a": "flaot"}}}}, 'did you mean "float"'),
    ("zd.ktxtypes", {"enums": {"Element": ["A"]}}, "already declared"),
    ("ze.ktxtypes", {"data": {"D": {"extends": "D"}}}, "extends itself"),
    ("zf.ktxtypes", {"enums": {"F": ["A", "B", "A"]}}, 'member "A" is repeated'),
    ("zg.ktxtypes", {"enums": {"G": {"A": -1, "B": 0, "C": -1}}}, '"C" has the same value as "A"'),
    ("zh.prefab", {"prefab": "Prefabs/Guard.prefab", "overrides": {"shot": None}, "children": [{"id": "shot"}]}, "keeps its id"),
    ("zi.ktx", with_components({"Tilemap": {"Columns": 3, "Tiles": [{}], "Cells": [0, 1 + 2**31, 2]}}), "Cells[2] of this Tilemap is tile 2"),
]


class Faults(ProjectTest):
    def test_one_run_reports_every_fault_with_its_place_and_leaves_the_old_pak(self):
        self.use_dungeon()
        self.write("More.ktxtypes", {"data": {"Armor": {"fields": {"Weight": {"type": "int", "required": True}}}}})
        self.write("armor.ktxasset", {"type": "Armor", "fields": {"Weight": 1}})
        self.write("One/Twin.ktx", {})
        self.write("Two/Twin.ktx", {})
        self.cook()
        old = self.pak.read_bytes()
        for path, content, _ in FAULTS:
            self.write(path, content)

        found = self.cook(status=1)["diagnostics"]
        self.assertEqual([fault["path"] for fault in found], [f"game/Assets/{path}" for path, _, _ in FAULTS])
        for fault, (path, _, expected) in zip(found, FAULTS):
            self.assertIn(expected, f"{fault['message']} {fault['hint']}", path)
            self.assertGreater(min(fault["line"], fault["column"]), 0, path)
        self.assertEqual(self.pak.read_bytes(), old)

    def test_a_diagnostic_shows_the_line_and_points_into_it(self):
        self.write("S.ktx", '{\n  "name": "é", "entitys": []\n}')
        self.assertIn('game/Assets/S.ktx:2:16: error: unknown key "entitys"\n'
                      '    2 |   "name": "é", "entitys": []\n'
                      '      |                ^ did you mean "entities"?\n', self.errors())

    def test_a_misspelt_inner_id_gets_a_suggestion(self):
        def link(path):
            return {"components": {"Door": {"Key": path}}}

        self.use_dungeon()
        self.write("Room.prefab", {"children": [{"id": "guard", "prefab": "Prefabs/Boss.prefab"}]})
        room = {"id": "room", "prefab": "Room.prefab"}
        for prefab, expected in (
            ({"children": [room, link("room/guard/kye")]}, 'did you mean "room/guard/key"?'),
            ({"children": [room, link("room/gaurd/key")]}, 'did you mean "room/guard/key"?'),
            ({"children": [room, link("rom/guard/key")]}, 'did you mean "room/guard/key"?'),
            ({"children": [room, link("kye")]}, "a link names"),
            ({"children": [{**room, "overrides": {"guard/kye": None}}]}, 'did you mean "guard/key"?'),
            ({"children": [{**room, "overrides": {"key": None}}]}, 'expected "guard"'),
            ({**room, **link("gaurd")}, 'did you mean "guard"?'),
        ):
            self.write("P.prefab", prefab)
            (fault,) = self.cook(status=1)["diagnostics"]
            self.assertIn(expected, fault["hint"])

    def test_a_prefab_loop_is_printed_once(self):
        self.write("A.prefab", {"children": [{"prefab": "B.prefab"}]})
        self.write("B.prefab", {"prefab": "A.prefab"})
        self.write("S.ktx", {"entities": [{"prefab": "B.prefab"}]})
        (fault,) = self.cook(status=1)["diagnostics"]
        self.assertIn("A.prefab -> B.prefab -> A.prefab", fault["message"])

    def test_a_prefab_bomb_is_refused_without_expanding_it(self):
        self.write("0.prefab", {})
        for level in range(1, 30):
            self.write(f"{level}.prefab", {"children": [{"prefab": f"{level - 1}.prefab"}] * 10})
        self.assertIn("16 million", self.errors())

    def test_a_long_chain_of_deep_prefabs_is_an_error_and_no_crash(self):
        self.write("0.prefab", {})
        for level in range(1, 256):
            self.write(f"{level}.prefab", '{"children": [' * 126 + f'{{"prefab": "{level - 1}.prefab"}}' + "]}" * 126)
        self.assertIn("entities nest more than 256 deep", self.errors())

    def test_the_prefabs_of_a_base_pak_count_towards_the_limit(self):
        self.write("Crowd.prefab", {"children": [{}] * 20_000})
        self.cook("-o", "base.pak")
        (self.assets / "Crowd.prefab").unlink()
        self.write("S.ktx", {"entities": [{"prefab": "Crowd.prefab"}] * 801})
        self.assertIn("S.ktx: error: with its prefabs expanded", self.errors("--base", "base.pak"))

    def test_defaults_that_nest_too_deep_for_the_runtime_are_refused(self):
        def write_chain(length):
            structs = {f"S{i:03}": {"fields": {"a": {"type": f"S{i - 1:03}[]", "default": [{}]}}} for i in range(1, length)}
            self.write("T.ktxtypes", {"structs": {"S000": {"fields": {"a": "int"}}, "Top": {"fields": {"a": "S251"}}, **structs},
                                      "data": {"D": {"fields": {"a": "Top" + "[]" * 8}}}})

        write_chain(256)
        self.cook()
        self.tool("validate")
        write_chain(257)
        self.assertIn("the defaults nest more than 512 deep", self.errors())

        write_chain(256)
        self.write("d.ktxasset", '{"type": "D", "fields": {"a": [[[[[[[[{}]]]]]]]]}}')
        self.assertIn("d.ktxasset:1:1: error: the values of this file, with their defaults, nest", self.errors())

    def test_a_list_past_the_limit_is_refused_before_it_is_made(self):
        structs = {name: {"fields": {f"f{i}": part for i in range(64)}} for name, part in (("Row", "vec4"), ("Page", "Row"))}
        self.write("T.ktxtypes", {"structs": structs, "data": {"D": {"fields": {"a": {"type": "Page[]", "default": [{}] * 500_000}}}}})
        self.assertIn("the defaults pass the limit of 1 GiB", self.errors())

    def test_more_than_256_bases_are_refused_in_either_order_of_names(self):
        for names in ([f"D{i:03}" for i in range(258)], [f"D{i:03}" for i in range(258, 0, -1)]):
            chain = {names[0]: {}, **{name: {"extends": base} for base, name in zip(names, names[1:])}}
            self.write("T.ktxtypes", {"data": chain})
            self.assertIn("more than 256 bases", self.errors())
            del chain[names[-1]]
            self.write("T.ktxtypes", {"data": chain})
            self.cook()

    def test_faults_in_the_project_file(self):
        self.write("a.txt", "")
        self.write("../ktx.json", {"scenes": ["a.txt"], "redirects": {"x": "y", "y": "x", "Old/": "a.txt"}, "rules": [{"match": "Nothing/**", "codec": "zsdt"}]})
        text = self.errors()
        for expected in ("is a file, but a scene", 'no asset "y"', "not a folder", 'did you mean "zstd"', "matches no asset"):
            self.assertIn(expected, text)
