#include "cli/folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool lp_name_folder_files(lp_arena *arena, const lp_arguments *arguments, size_t count, const char *const names[],
                          const char *paths[], lp_error *error) {
    const char *folder = arguments->outputs[0];
    if (arguments->output_count > 1) {
        return LP_FAIL(error, "%s writes one folder; give -o once", arguments->words[0]);
    }
    if (!folder || !*folder) {
        return LP_FAIL(error, "no output given; add -o and a folder");
    }
    for (size_t i = 0; i < count; i++) {
        paths[i] = lp_format(arena, error, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", names[i]);
        if (!paths[i]) {
            return false;
        }
    }
    return true;
}

/* `path` is cut short at each slash in turn, and `is_new` marks where that named a folder that had to be made. */
static bool make_folders(char *path, bool is_new[], lp_error *error) {
    for (size_t end = 1, length = strlen(path); end <= length; end++) {
        const char next = path[end];
        if (next != '/' && next != 0) {
            continue;
        }
        path[end] = 0;
        struct stat status;
        const bool exists = stat(path, &status) == 0;
        is_new[end] = !exists && mkdir(path, 0777) == 0;
        if (exists ? !S_ISDIR(status.st_mode) : !is_new[end]) {
            return LP_FAIL(error, "%s: cannot make this folder: %s", path, exists ? "it is a file" : strerror(errno));
        }
        path[end] = next;
    }
    return true;
}

bool lp_fill_folder(const char *folder, size_t count, const char *const paths[], const lp_bytes contents[],
                    lp_error *error) {
    lp_arena scratch = {0};
    char *path = lp_format(&scratch, error, "%s", folder);
    bool *is_new = LP_NEW(&scratch, bool, strlen(folder) + 1, error);
    bool is_done = path && is_new && make_folders(path, is_new, error);
    for (size_t i = 0; !contents && i < count; i++) {
        is_done = is_done && lp_check_writable(paths[i], error);
    }
    is_done = is_done && (!contents || lp_replace_files(count, paths, contents, error));
    for (size_t end = strlen(folder); path && is_new && !(is_done && contents) && end > 0; end--) {
        if (is_new[end]) {
            path[end] = 0;
            rmdir(path);
        }
    }
    lp_release_arena(&scratch);
    return is_done;
}
