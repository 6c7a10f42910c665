#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "support/support.h"

static char new_text[] = "new";
static const lp_bytes new_contents[] = {{new_text, 3}, {new_text, 3}};

static const char *contents_of(const char *path) {
    lp_error error = {0};
    lp_bytes bytes;
    assert_ok(lp_read_file(&test_arena, path, 100, &bytes, &error), error);
    return bytes.data;
}

static void check_no_drafts(void) {
    DIR *folder = opendir(scratch_path(""));
    require(folder, "cannot list the scratch folder");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        require(!strstr(entry->d_name, "lightproof"), "%s was left behind", entry->d_name);
    }
    closedir(folder);
}

TEST(files_are_replaced_or_made) {
    const char *paths[] = {write_scratch("old", "a longer old text"), scratch_path("fresh")};
    lp_error error = {0};
    assert_ok(lp_replace_files(2, paths, new_contents, &error), error);
    assert_string_equal(contents_of(paths[0]), "new");
    assert_string_equal(contents_of(paths[1]), "new");
    check_no_drafts();
}

TEST(one_failure_leaves_every_file_as_it_was) {
    const char *const obstacles[][2] = {{"nowhere/file", "no such folder"}, {"", "not a regular file"}};
    for (size_t i = 0; i < LP_COUNT_OF(obstacles); i++) {
        const char *paths[] = {write_scratch("old", "old"), scratch_path(obstacles[i][0])};
        lp_error error = {0};
        assert_false(lp_replace_files(2, paths, new_contents, &error));
        assert_contains(error.message, paths[1]);
        assert_contains(error.message, obstacles[i][1]);
        assert_string_equal(contents_of(paths[0]), "old");
        check_no_drafts();
    }
}

TEST(a_write_that_runs_out_of_room_changes_nothing) {
    const char *path = write_scratch("old", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, usual.rlim_max}), 0);
    lp_error error = {0};
    const bool replaced = lp_replace_files(1, &path, new_contents, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(replaced);
    assert_contains(error.message, "File too large");
    assert_string_equal(contents_of(path), "old");
    check_no_drafts();
}

TEST(links_and_permissions_survive) {
    const char *target = write_scratch("target", "old");
    const char *link = scratch_path("link");
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink("target", link), 0);
    lp_error error = {0};
    assert_ok(lp_replace_files(1, &link, new_contents, &error), error);
    struct stat status;
    assert_true(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_string_equal(contents_of(target), "new");
    assert_true(lp_is_same_file(link, target));
    assert_false(lp_is_same_file(target, write_scratch("twin", "new")));
    assert_false(lp_is_same_file(scratch_path("absent"), scratch_path("absent")));
}

TEST(checking_changes_nothing) {
    lp_error error = {0};
    assert_ok(lp_check_writable(scratch_path("unborn"), &error), error);
    assert_int_not_equal(access(scratch_path("unborn"), F_OK), 0);
    assert_ok(lp_check_writable(write_scratch("old", "old"), &error), error);
    assert_string_equal(contents_of(scratch_path("old")), "old");
    assert_false(lp_check_writable(scratch_path("nowhere/file"), &error));
    check_no_drafts();
}

TEST(files_are_read_up_to_the_limit) {
    const char *path = write_scratch_bytes("five", "ab\0de", 5);
    lp_error error = {0};
    lp_bytes bytes;
    assert_ok(lp_read_file(&test_arena, path, 5, &bytes, &error), error);
    assert_int_equal(bytes.size, 5);
    assert_memory_equal(bytes.data, "ab\0de", 6);
    assert_false(lp_read_file(&test_arena, path, 4, &bytes, &error));
    assert_contains(error.message, "five: larger than the limit");
    assert_string_equal(contents_of(write_scratch("empty", "")), "");
    assert_false(lp_read_file(&test_arena, scratch_path("absent"), 5, &bytes, &error));
    assert_contains(error.message, "absent: cannot read: No such file");
    assert_false(lp_read_file(&test_arena, scratch_path(""), 1 << 20, &bytes, &error));
    assert_contains(error.message, "Is a directory");
}

static bool read_from_pipe(const char *data, size_t size, size_t limit, lp_bytes *bytes, lp_error *error) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t writer = fork();
    if (writer == 0) {
        close(ends[0]);
        _exit(write(ends[1], data, size) < 0);
    }
    close(ends[1]);
    const bool read =
        lp_read_file(&test_arena, lp_format(&test_arena, error, "/dev/fd/%d", ends[0]), limit, bytes, error);
    close(ends[0]);
    waitpid(writer, NULL, 0);
    return read;
}

TEST(pipes_are_read_up_to_the_limit) {
    static char data[300001];
    for (size_t i = 0; i < sizeof data; i++) {
        data[i] = (char)(1 + i % 101);
    }
    const size_t sizes[] = {1, 65535, 65536, 65537, 131073, 300000};
    for (size_t i = 0; i < LP_COUNT_OF(sizes); i++) {
        lp_error error = {0};
        lp_bytes bytes;
        assert_ok(read_from_pipe(data, sizes[i], sizes[i], &bytes, &error), error);
        assert_int_equal(bytes.size, sizes[i]);
        assert_memory_equal(bytes.data, data, sizes[i]);
        assert_int_equal(bytes.data[bytes.size], 0);
        assert_false(read_from_pipe(data, sizes[i] + 1, sizes[i], &bytes, &error));
        assert_contains(error.message, "larger than the limit");
    }
}

TEST(paths_are_relative_to_their_referrer) {
    lp_error error = {0};
    assert_string_equal(lp_path_beside(&test_arena, "a/b/scene.json", "maps\\wood.png", &error), "a/b/maps/wood.png");
    assert_string_equal(lp_path_beside(&test_arena, "scene.json", "wood.png", &error), "wood.png");
    assert_string_equal(lp_path_beside(&test_arena, "a/scene.json", "/wood.png", &error), "/wood.png");
    assert_string_equal(lp_path_extension("a.b/c.tar.GZ"), ".GZ");
    assert_string_equal(lp_path_extension("a.b/c"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_replaced_or_made),
        cmocka_unit_test(one_failure_leaves_every_file_as_it_was),
        cmocka_unit_test(a_write_that_runs_out_of_room_changes_nothing),
        cmocka_unit_test(links_and_permissions_survive),
        cmocka_unit_test(checking_changes_nothing),
        cmocka_unit_test(files_are_read_up_to_the_limit),
        cmocka_unit_test(pipes_are_read_up_to_the_limit),
        cmocka_unit_test(paths_are_relative_to_their_referrer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
