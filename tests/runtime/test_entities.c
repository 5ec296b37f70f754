/* Entities, components, scripts and prefabs. */
#include <math.h>

#include "tests/support/game.h"

static const ktx_entity none = { 0 };

static ktx_entity spawn_pair(const game *play, const float *position)
{
    return ktx_prefab_instantiate(play->world, ktx_asset_handle(play->rt, "Pair.prefab"), position);
}

TEST(every_awake_runs_before_any_create_and_an_inactive_entity_starts_later)
{
    game play;
    game_start(&play, NULL);
    game_go(&play, "One");
    assert_string_equal(
        game_log(&play),
        "early-awake:B awake:A awake:B awake:C enable:A enable:B enable:C early-create:B create:A create:B create:C ");
    ktx_world_update(play.world, 0);
    assert_string_equal(game_log(&play), "update:A update:B update:C ");

    const ktx_entity a = ktx_entity_find(play.world, "A");
    const ktx_entity d = ktx_entity_find(play.world, "D");
    assert_ok(ktx_entity_set_active(play.world, d, true));
    assert_ok(ktx_entity_set_active(play.world, a, false));
    assert_ok(ktx_entity_set_parent(play.world, d, a));
    assert_true(ktx_entity_is_active_self(play.world, d) && !ktx_entity_is_active(play.world, d));
    ktx_world_update(play.world, 0);
    assert_ok(ktx_entity_set_active(play.world, a, true));
    assert_string_equal(game_log(&play),
                        "awake:D enable:D create:D disable:A disable:B disable:D update:C enable:A enable:B enable:D ");
    assert_int_equal(ktx_entity_set_parent(play.world, a, d), KTX_ERR_ARGUMENT);
    game_stop(&play);
}

TEST(entities_are_found_and_placed)
{
    game play;
    game_start(&play, "One");
    ktx_world *world = play.world;
    const ktx_entity b = ktx_entity_find_by_uuid(world, 2);
    ktx_entity tagged[2];
    assert_int_equal(ktx_entity_find_all(world, NULL, "T", tagged, 2), 2);
    assert_int_equal(ktx_entity_parent(world, b).id, tagged[0].id);
    assert_int_equal(ktx_entity_first_child(world, none).id, ktx_entity_find_by_tag(world, "T").id);
    assert_int_equal(ktx_entity_next_sibling(world, tagged[0]).id, tagged[1].id);

    float matrix[16];
    static const float expected[16] = { 0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 0, 1 };
    assert_ok(ktx_entity_world_matrix(world, b, matrix));
    for (size_t i = 0; i < 16; i++)
        assert_true(fabsf(matrix[i] - expected[i]) < 1e-5F);

    const ktx_entity made = ktx_entity_create(world, "New", b);
    assert_ok(ktx_entity_set_tag(world, made, "T"));
    assert_int_equal(ktx_entity_find_all(world, "New", "T", NULL, 0), 1);
    assert_true(fabsf(ktx_entity_world_position(world, made).y - 2) < 1e-5F);
    assert_null(ktx_entity_name(world, (ktx_entity){ UINT64_MAX }));
    game_stop(&play);
}

TEST(components_are_added_with_defaults_and_removed_at_a_safe_point)
{
    game play;
    game_start(&play, "One");
    ktx_world *world = play.world;
    const ktx_entity a = ktx_entity_find(world, "A");
    const int32_t *state = ktx_script_state(world, a, "Actor");
    ktx_entity made = none;
    for (int i = 0; i < 300; i++) {
        made = ktx_entity_create(world, "N", none);
        const actor *added = ktx_component_add(world, made, "Actor");
        assert_true(strcmp(added->motto, "hello") == 0 && ((const int32_t *)added->path.items)[1] == 2);
    }
    assert_ptr_equal(ktx_script_state(world, a, "Actor"), state);
    assert_null(ktx_component_add(world, made, "Actor"));
    assert_non_null(ktx_component_type_at(world, made, 1));
    assert_null(ktx_component_type_at(world, made, 2));

    (void)game_log(&play);
    assert_int_equal(ktx_component_remove(world, a, "Transform"), KTX_ERR_ARGUMENT);
    assert_ok(ktx_component_remove(world, a, "Actor"));
    assert_non_null(ktx_component_get(world, a, "Actor"));
    ktx_world_flush(world);
    assert_string_equal(game_log(&play), "disable:A destroy:A ");

    void *rows;
    const ktx_entity *owners;
    assert_int_equal(ktx_component_all(world, "Actor", &rows, &owners), 303);
    for (size_t i = 0; i < 303; i++)
        assert_ptr_equal(ktx_component_get(world, owners[i], "Actor"), (actor *)rows + i);
    game_stop(&play);
}

TEST(a_string_is_set_by_its_text_and_an_unknown_type_leaves_a_reason)
{
    game play;
    game_start(&play, "One");
    const ktx_entity c = ktx_entity_find(play.world, "C");
    char text[] = "Onward!";
    assert_ok(ktx_field_set_string(play.world, c, "Actor", "Motto", text));
    text[0] = '?';
    assert_string_equal(game_actor(&play, "C")->motto, "Onward!");
    assert_int_equal(ktx_field_set_string(play.world, c, "Actor", "Data", text), KTX_ERR_TYPE);

    assert_null(ktx_component_get(play.world, c, "Acter"));
    assert_contains(ktx_runtime_error(play.rt), "no type \"Acter\"");
    game_stop(&play);
}

TEST(the_world_holds_what_a_field_is_set_to)
{
    game play;
    game_start(&play, "One");
    ktx_world *world = play.world;
    const ktx_entity c = ktx_entity_find(world, "C");
    assert_ok(ktx_field_set_asset(world, c, "SpriteRenderer", "Texture", "skin.png"));
    assert_ok(ktx_field_set_asset(world, c, "Actor", "Data", "stats"));
    assert_non_null(ktx_data_get(play.rt, game_actor(&play, "C")->data, "Stats"));
    while (!game_has_loaded(&play, "skin.png"))
        ktx_runtime_update(play.rt);

    assert_int_equal(ktx_field_set_asset(world, c, "SpriteRenderer", "Texture", "stats"), KTX_ERR_KIND);
    assert_int_equal(ktx_field_set(world, c, "Actor", "Score", &c, sizeof c), KTX_ERR_TYPE);
    ktx_handle texture = 1;
    assert_ok(ktx_field_set_asset(world, c, "SpriteRenderer", "Texture", ""));
    assert_ok(ktx_field_get(world, c, "SpriteRenderer", "Texture", &texture, sizeof texture));
    ktx_world_flush(world);
    assert_true(texture == 0 && !game_has_loaded(&play, "skin.png"));

    texture = ktx_asset_handle(play.rt, "skin.png");
    assert_ok(ktx_field_set(world, c, "SpriteRenderer", "Texture", &texture, sizeof texture));
    while (!game_has_loaded(&play, "skin.png"))
        ktx_runtime_update(play.rt);
    texture = 0;
    assert_ok(ktx_field_get(world, c, "SpriteRenderer", "Texture", &texture, sizeof texture));
    assert_string_equal(ktx_asset_path(play.rt, texture), "skin.png");
    game_stop(&play);
}

TEST(each_instance_has_fresh_uuids_and_its_own_links_and_has_started)
{
    game play;
    game_start(&play, NULL);
    const ktx_entity first = spawn_pair(&play, NULL);
    assert_string_equal(game_log(&play),
                        "early-awake:Q awake:P awake:Q enable:P enable:Q early-create:Q create:P create:Q ");
    const ktx_entity pairs[] = { first, spawn_pair(&play, (const float[]){ 1, 2, 3 }) };
    for (size_t i = 0; i < 2; i++) {
        const ktx_entity child = ktx_entity_first_child(play.world, pairs[i]);
        assert_int_equal(((actor *)ktx_component_get(play.world, pairs[i], "Actor"))->other.id, child.id);
        assert_int_equal(((actor *)ktx_component_get(play.world, child, "Actor"))->other.id, pairs[i].id);
        assert_true(ktx_entity_transform(play.world, pairs[i])->position.x == (i == 0 ? 7 : 1));
    }
    assert_int_not_equal(ktx_entity_uuid(play.world, pairs[0]), ktx_entity_uuid(play.world, pairs[1]));
    assert_int_equal(ktx_prefab_instantiate(play.world, ktx_asset_handle(play.rt, "one.png"), NULL).id, 0);
    assert_int_equal(ktx_world_entity_count(play.world), 4);
    game_stop(&play);
}

static void require_family(game *play, const char *hook, const ktx_script_call *call)
{
    if (strcmp(hook, "destroy") == 0)
        assert_int_equal(game_actor(play, "A") == call->component,
                         ktx_entity_first_child(call->world, call->entity).id != 0);
}

TEST(destroy_waits_and_its_hooks_see_the_whole_subtree)
{
    game play;
    game_start(&play, "One");
    play.also = require_family;
    const ktx_entity a = ktx_entity_find(play.world, "A");
    ktx_entity_destroy(play.world, a);
    ktx_entity_destroy(play.world, a);
    ktx_entity_destroy(play.world, none);
    assert_true(ktx_entity_is_alive(play.world, a));
    ktx_world_update(play.world, 0);
    assert_string_equal(game_log(&play), "update:A update:B update:C disable:A destroy:A disable:B destroy:B ");

    play.also = NULL;
    (void)spawn_pair(&play, NULL);
    assert_false(ktx_entity_is_alive(play.world, a));
    game_stop(&play);
}

TEST(an_event_runs_its_actions_in_order)
{
    game play;
    game_start(&play, "One");
    assert_ok(ktx_event_fire(play.world, game_actor(&play, "C")->on_use));
    ktx_world_flush(play.world);
    assert_string_equal(game_log(&play), "awake:D enable:D create:D poke:B disable:C destroy:C ");
    assert_string_equal(game_actor(&play, "A")->motto, "used");
    assert_int_equal(game_actor(&play, "A")->other.id, ktx_entity_find(play.world, "D").id);
    assert_int_equal(ktx_script_invoke(play.world, ktx_entity_find(play.world, "A"), "Actor", "Prod"),
                     KTX_ERR_NOT_FOUND);
    game_stop(&play);
}

TEST(spawning_and_destroying_allocate_nothing_in_steady_state)
{
    fault hooks = { 0 };
    game play = { .is_silent = true };
    assert_ok(
        fault_start(&hooks, test_read(game_pak()), (ktx_runtime_desc){ .worker_count = KTX_WORKERS_NONE }, &play.rt));
    assert_ok(game_add_world(&play, NULL));
    long settled = 0;
    for (int round = 0; round < 50; round++) {
        settled = round == 2 ? hooks.allocations : settled;
        for (int i = 0; i < 200; i++)
            ktx_entity_destroy(play.world, spawn_pair(&play, NULL));
        ktx_world_update(play.world, 0);
    }
    assert_int_equal(hooks.allocations, settled);
    game_stop(&play);
}

/* The model knows of each script only what its hooks have said, and the world must agree with that. */
enum {
    AWAKE = 1,
    ENABLED = 2,
    CREATED = 4,
    MOST_ENTITIES = 60
};

typedef struct model {
    uint64_t seed;
    ktxi_map lives; /* By entity. */
    int depth;
    bool is_calm;
} model;

static ktx_entity any_entity(game *play)
{
    ktx_entity all[4 * MOST_ENTITIES] = { { 0 } };
    const size_t count = ktx_entity_find_all(play->world, NULL, NULL, all, KTXI_COUNT(all));
    return all[test_random(&((model *)play->user)->seed, KTXI_MIN(count + 1, KTXI_COUNT(all)))];
}

static void act_at_random(game *play)
{
    static const char *const scenes[] = { "One", "Two", "Twin" };
    model *state = play->user;
    ktx_world *world = play->world;
    const ktx_entity entity = any_entity(play);
    const uint64_t choice = test_random(&state->seed, 24);
    const char *motto = "changed";
    if (choice < 5 && ktx_world_entity_count(world) < MOST_ENTITIES)
        assert_int_not_equal(spawn_pair(play, NULL).id, 0);
    else if (choice < 8)
        ktx_entity_destroy(world, entity);
    else if (choice < 12)
        (void)ktx_entity_set_active(world, entity, choice > 8);
    else if (choice < 15)
        (void)ktx_entity_set_parent(world, entity, any_entity(play));
    else if (choice < 18)
        (void)ktx_entity_keep(world, entity, choice % 2);
    else if (choice == 18)
        (void)ktx_component_remove(world, entity, "Actor");
    else if (choice == 19)
        (void)ktx_component_add(world, entity, "Actor");
    else if (choice == 20)
        (void)ktx_field_set(world, entity, "Actor", "Motto", &motto, sizeof motto);
    else if (choice == 21 && test_random(&state->seed, 3) == 0)
        assert_ok(ktx_scene_load(world, scenes[test_random(&state->seed, 3)], NULL));
}

static void follow_hook(game *play, const char *hook, const ktx_script_call *call)
{
    static const struct {
        const char *hook;
        int32_t mask, before, toggles;
    } rules[] = {
        { "awake", ~0, 0, AWAKE },
        { "enable", AWAKE | ENABLED, AWAKE, ENABLED },
        { "create", ~0, AWAKE | ENABLED, CREATED },
        { "update", ~0, AWAKE | ENABLED | CREATED, 0 },
        { "changed", ENABLED, ENABLED, 0 },
        { "disable", ENABLED, ENABLED, ENABLED },
        { "destroy", AWAKE | ENABLED, AWAKE, AWAKE },
    };
    model *state = play->user;
    int32_t *life = call->state;
    for (size_t i = 0; life && i < KTXI_COUNT(rules); i++) {
        if (strcmp(rules[i].hook, hook) != 0)
            continue;
        assert_int_equal(*life & rules[i].mask, rules[i].before);
        assert_ptr_equal(ktxi_map_get_pointer(&state->lives, call->entity.id), *life ? life : NULL);
        *life ^= rules[i].toggles;
        if (*life & AWAKE)
            assert_true(ktxi_map_put_pointer(&state->lives, call->entity.id, life));
        else
            ktxi_map_remove(&state->lives, call->entity.id);
    }

    if (!state->is_calm && state->depth < 3 && test_random(&state->seed, 12) == 0) {
        state->depth++;
        act_at_random(play);
        state->depth--;
    }
}

static void compare_with_model(game *play)
{
    ktx_world *world = play->world;
    ktx_entity all[4 * MOST_ENTITIES];
    const size_t count = ktx_entity_find_all(world, NULL, NULL, all, KTXI_COUNT(all));
    assert_int_equal(count, ktx_world_entity_count(world));

    size_t awake = 0;
    for (size_t i = 0; i < count; i++) {
        const ktx_entity parent = ktx_entity_parent(world, all[i]);
        const bool is_active =
            ktx_entity_is_active_self(world, all[i]) && (parent.id == 0 || ktx_entity_is_active(world, parent));
        const int32_t *life = ktx_script_state(world, all[i], "Actor");
        assert_int_equal(ktx_entity_is_active(world, all[i]), is_active);
        assert_int_equal(ktx_entity_find_by_uuid(world, ktx_entity_uuid(world, all[i])).id, all[i].id);
        assert_true(!life || (is_active ? *life == (AWAKE | ENABLED | CREATED) : !(*life & ENABLED)));
        awake += life && *life;
    }
    assert_int_equal(awake, ((model *)play->user)->lives.count);
}

static uint64_t play_at_random(uint64_t seed, int32_t workers)
{
    model state = { .seed = seed << 32 };
    game play = { test_mount(game_pak(), &(ktx_runtime_desc){ .worker_count = workers }), .also = follow_hook,
                  .user = &state, .is_silent = true };
    assert_ok(game_add_world(&play, NULL));
    uint64_t history = 0;
    for (int tick = 0; tick < 1500; tick++) {
        act_at_random(&play);
        ktx_runtime_update(play.rt);
        ktx_world_update(play.world, 0);
        compare_with_model(&play);
        history = history * 31 + ktx_world_checksum(play.world);
    }

    state.is_calm = true;
    game_stop(&play);
    assert_int_equal(state.lives.count, 0);
    ktxi_map_free(&state.lives);
    return history;
}

TEST(random_play_with_reentrant_hooks_agrees_with_a_model_and_repeats_exactly)
{
    for (uint64_t seed = 1; seed <= 4; seed++)
        assert_int_equal(play_at_random(seed, KTX_WORKERS_NONE), play_at_random(seed, 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_awake_runs_before_any_create_and_an_inactive_entity_starts_later),
        cmocka_unit_test(entities_are_found_and_placed),
        cmocka_unit_test(components_are_added_with_defaults_and_removed_at_a_safe_point),
        cmocka_unit_test(a_string_is_set_by_its_text_and_an_unknown_type_leaves_a_reason),
        cmocka_unit_test(the_world_holds_what_a_field_is_set_to),
        cmocka_unit_test(each_instance_has_fresh_uuids_and_its_own_links_and_has_started),
        cmocka_unit_test(destroy_waits_and_its_hooks_see_the_whole_subtree),
        cmocka_unit_test(an_event_runs_its_actions_in_order),
        cmocka_unit_test(spawning_and_destroying_allocate_nothing_in_steady_state),
        cmocka_unit_test(random_play_with_reentrant_hooks_agrees_with_a_model_and_repeats_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
