/* Where systems differ in what they allow, a call either succeeds or leaves every file as it was. */
#include <unistd.h>

#include "runtime/os/folder.h"
#include "runtime/os/output.h"
#include "runtime/os/places.h"
#include "runtime/os/thread.h"
#include "tests/support/test.h"

static void count_item(void *count, const ktxi_folder_item *item)
{
    (void)item;
    ++*(size_t *)count;
}

static size_t count_in(const char *folder)
{
    size_t count = 0;
    assert_ok(ktxi_folder_list(folder, count_item, &count, NULL));
    return count;
}

static const char *make_file(const char *folder, const char *name)
{
    test_write(folder, name, ktxi_bytes_of_string(name));
    return test_format("%s/%s", folder, name);
}

static bool holds(const char *path, const char *text)
{
    return ktxi_bytes_equal(test_read(path), ktxi_bytes_of_string(text));
}

TEST(a_rename_that_cannot_have_its_source_leaves_an_open_target_whole)
{
    const char *folder = test_folder();
    const char *target = make_file(folder, "old");
    ktxi_file game = { 0 };
    ktxi_file_info info;
    assert_ok(ktxi_file_open(target, &game, &info, NULL));
    assert_int_equal(ktxi_path_rename(test_format("%s/missing", folder), target, NULL), KTX_ERR_NOT_FOUND);

    /* On Windows, the C library's files cannot be renamed. */
    const char *source = make_file(folder, "new");
    const int scanner = test_open_descriptor(source);
    assert_true(scanner >= 0);
    const bool has_moved = ktxi_path_rename(source, target, NULL) == KTX_OK;
    assert_int_equal(close(scanner), 0);
    ktxi_file_close(&game);
    assert_true(holds(target, has_moved ? "new" : "old"));
    assert_int_equal(count_in(folder), has_moved ? 1 : 2);
}

TEST(a_read_only_file_is_removed_or_keeps_its_name)
{
    const char *folder = test_folder();
    const char *path = make_file(folder, "locked");
    test_set_read_only(path, true);
    const bool is_gone = ktxi_path_remove(path, NULL) == KTX_OK;
    assert_int_equal(count_in(folder), is_gone ? 0 : 1);
    if (!is_gone) {
        assert_true(holds(path, "locked"));
        test_set_read_only(path, false);
    }
}

typedef struct contender {
    ktxi_thread thread;
    const char *folder;
    const char *room; /* A file that only the lock's holder makes. */
    size_t turns_alone;
} contender;

enum {
    TURNS = 100
};

static void contend(void *context)
{
    contender *self = context;
    for (size_t turn = 0; turn < TURNS; turn++) {
        ktxi_file lock = { 0 };
        ktxi_file file = { 0 };
        if (ktxi_folder_lock(self->folder, &lock, NULL) == KTX_OK &&
            ktxi_file_create(self->room, &file, NULL) == KTX_OK) {
            ktxi_file_close(&file);
            self->turns_alone += ktxi_path_remove(self->room, NULL) == KTX_OK;
        }
        ktxi_file_close(&lock);
    }
}

TEST(a_folders_lock_has_one_holder_at_a_time)
{
    test_need_threads();
    const char *folder = test_folder();
    assert_ok(ktxi_folder_create(folder, NULL));
    contender contenders[3];
    for (size_t i = 0; i < KTXI_COUNT(contenders); i++) {
        contenders[i] = (contender){ .folder = folder, .room = test_format("%s/room", folder) };
        assert_true(ktxi_thread_start(&contenders[i].thread, contend, &contenders[i]));
    }
    for (size_t i = 0; i < KTXI_COUNT(contenders); i++)
        ktxi_thread_join(&contenders[i].thread);
    for (size_t i = 0; i < KTXI_COUNT(contenders); i++)
        assert_int_equal(contenders[i].turns_alone, TURNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rename_that_cannot_have_its_source_leaves_an_open_target_whole),
        cmocka_unit_test(a_read_only_file_is_removed_or_keeps_its_name),
        cmocka_unit_test(a_folders_lock_has_one_holder_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
