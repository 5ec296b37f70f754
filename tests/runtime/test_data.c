/* Data assets, reflection, and a game whose structs differ from the pak's. */
#include "tests/support/test.h"

/* As an older game has it: in another order, without Cooldown, and with a field that the pak lacks. */
typedef struct weapon {
    ktx_handle upgrade;
    const char *motto;
    float damage;
} weapon;

static const weapon weapon_defaults = { 0, "none", 0 };
static const ktx_field_desc weapon_fields[] = {
    { "Upgrade", "WeaponData", offsetof(weapon, upgrade), 0 },
    { "Motto", "string", offsetof(weapon, motto), 0 },
    { "Damage", "float", offsetof(weapon, damage), 0 },
};
static const ktx_type_desc weapon_type = {
    .name = "WeaponData",
    .role = KTX_ROLE_DATA,
    .size = sizeof(weapon),
    .fields = weapon_fields,
    .field_count = 3,
    .defaults = &weapon_defaults,
};

static ktx_runtime *start(void)
{
    ktx_runtime *rt = test_mount(test_dungeon(), NULL);
    assert_ok(ktx_types_register(rt, &weapon_type, 1));
    return rt;
}

static const char *mod_with(const char *path, const char *text)
{
    const char *folder = test_folder();
    test_write_json(folder, path, text);
    return test_cook(folder, test_dungeon());
}

TEST(every_field_gets_the_one_instance_and_an_unknown_subclass_serves_as_its_base)
{
    ktx_runtime *rt = start();
    const weapon *sword = ktx_data_load(rt, "Data/Weapons/Sword", "WeaponData", NULL);
    const weapon *boss = ktx_data_get(rt, sword->upgrade, "WeaponData");
    assert_true(sword->damage == 10 && boss->damage == 40);
    assert_string_equal(boss->motto, "none");
    assert_ptr_equal(ktx_data_get(rt, boss->upgrade, NULL), sword);
    assert_ptr_equal(ktx_data_load(rt, "Data/Weapons/BossSword.ktxasset", "MagicWeapon", NULL), boss);
    assert_string_equal(ktx_data_name(rt, sword->upgrade), "BossSword");

    ktx_field_info field = { 0 };
    int32_t ice = -1;
    assert_ok(ktx_type_field(ktx_data_type(rt, sword->upgrade), "Element", &field));
    assert_string_equal(ktx_type_member_at(field.type, 1, &ice), "Ice");
    assert_int_equal(ktxi_load_i32((const uint8_t *)boss + field.offset), ice);

    assert_null(ktx_data_get(rt, boss->upgrade, "MagicWeapon"));
    assert_contains(ktx_runtime_error(rt), "is a WeaponData, not a MagicWeapon");
    assert_null(ktx_data_load(rt, "Textures/Hero.png", NULL, NULL));
    assert_null(ktx_data_load(rt, "Data/Nothing", NULL, NULL));
    assert_contains(ktx_runtime_error(rt), "no asset \"Data/Nothing\"");
    assert_int_equal(ktx_types_register(rt, &weapon_type, 1), KTX_ERR_STATE);
    ktx_runtime_destroy(rt);
}

typedef struct enabling {
    ktx_runtime *rt;
    int count;
} enabling;

static void on_enable(void *user, ktx_handle data, void *instance)
{
    enabling *log = user;
    const weapon *own = instance;
    assert_ptr_equal(ktx_data_get(log->rt, data, NULL), instance);
    assert_true(own->upgrade == 0 || ktx_asset_is_loaded(log->rt, own->upgrade));
    log->count++;
}

TEST(a_change_outlasts_unloading_until_a_mount_overwrites_it_in_place)
{
    ktx_runtime *rt = start();
    enabling log = { rt, 0 };
    assert_ok(ktx_data_on_enable(rt, "WeaponData", on_enable, &log));
    const ktx_handle handle = ktx_asset_handle(rt, "Data/Weapons/Sword");
    ktx_request request;
    weapon *sword = ktx_data_load(rt, "Data/Weapons/Sword", NULL, &request);
    assert_int_equal(log.count, 2);

    char motto[] = "sharp";
    const char *text = motto;
    sword->damage = 99;
    assert_ok(ktx_data_set(rt, handle, "Motto", &text, sizeof text));
    motto[0] = 'X';
    const ktx_handle texture = ktx_asset_handle(rt, "Textures/Hero.png");
    assert_int_equal(ktx_data_set(rt, handle, "Upgrade", &texture, sizeof texture), KTX_ERR_KIND);
    ktx_asset_unload(rt, handle);
    ktx_request_release(rt, request);
    assert_ptr_equal(ktx_data_load(rt, "Data/Weapons/Sword", NULL, &request), sword);
    assert_true(sword->damage == 99);
    assert_string_equal(sword->motto, "sharp");

    log.count = 0;
    ktx_mount mount;
    assert_ok(ktx_pak_mount(
        rt, mod_with("Data/Weapons/Sword.ktxasset", "{'type': 'MagicWeapon', 'fields': {'Damage': 7}}"), NULL, &mount));
    assert_ptr_equal(ktx_data_get(rt, handle, "MagicWeapon"), sword);
    assert_true(sword->damage == 7 && log.count == 1);
    assert_ok(ktx_pak_unmount(rt, mount));
    assert_ptr_equal(ktx_data_get(rt, handle, NULL), sword);
    assert_true(sword->damage == 10);
    ktx_runtime_destroy(rt);
}

TEST(an_instance_made_at_run_time_has_the_paks_defaults)
{
    ktx_runtime *rt = start();
    enabling log = { rt, 0 };
    assert_ok(ktx_data_on_enable(rt, "WeaponData", on_enable, &log));
    const ktx_handle made = ktx_data_create(rt, "MagicWeapon", "Forged");
    assert_true(((const weapon *)ktx_data_get(rt, made, "WeaponData"))->damage == 10 && log.count == 1);
    assert_string_equal(ktx_data_name(rt, made), "Forged");
    assert_null(ktx_asset_path(rt, made));
    ktx_data_destroy(rt, made);
    assert_null(ktx_data_get(rt, made, NULL));
    assert_int_equal(ktx_data_create(rt, "Door", ""), 0);
    ktx_runtime_destroy(rt);
}

/* Loads a pak's Item with a game that knows one field of it, and two members of its enum. */
static const int32_t *load_item(ktx_runtime **rt, const char *field, const char *value)
{
    static const ktx_member_desc members[] = { { "Rare", 7 }, { "Common", 3 } };
    static const ktx_field_desc fields[] = { { "Grade", "Grade", 0, 0 } };
    static const ktx_type_desc types[] = {
        { .name = "Item", .role = KTX_ROLE_DATA, .size = sizeof(int32_t), .fields = fields, .field_count = 1 },
        { .name = "Grade", .role = KTX_ROLE_ENUM, .members = members, .member_count = 2 },
    };

    const char *folder = test_folder();
    test_write_json(
        folder, "t.ktxtypes",
        test_format(
            "{'enums': {'Grade': ['Epic', 'Common', 'Rare']}, 'data': {'Item': {'fields': {'New': 'string', %s}}}}",
            field));
    test_write_json(folder, "item.ktxasset", test_format("{'type': 'Item', 'fields': {'Grade': %s}}", value));
    ktx_runtime_destroy(*rt);
    *rt = test_mount(test_cook(folder, NULL), NULL);
    assert_ok(ktx_types_register(*rt, types, 2));
    return ktx_data_load(*rt, "item", "Item", NULL);
}

TEST(an_older_game_maps_fields_and_members_by_name)
{
    ktx_runtime *rt = NULL;
    assert_int_equal(*load_item(&rt, "'Rarity': {'type': 'Grade', 'formerly': 'Grade'}", "'Rare'"), 7);
    assert_null(load_item(&rt, "'Grade': 'Grade'", "'Epic'"));
    assert_contains(ktx_runtime_error(rt), "Grade has no member \"Epic\"");
    assert_null(load_item(&rt, "'Grade': 'float'", "1"));
    assert_contains(ktx_runtime_error(rt), "Item.Grade is float in the pak, but Grade in the game");
    ktx_runtime_destroy(rt);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_gets_the_one_instance_and_an_unknown_subclass_serves_as_its_base),
        cmocka_unit_test(a_change_outlasts_unloading_until_a_mount_overwrites_it_in_place),
        cmocka_unit_test(an_instance_made_at_run_time_has_the_paks_defaults),
        cmocka_unit_test(an_older_game_maps_fields_and_members_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
