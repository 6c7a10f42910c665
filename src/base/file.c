#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool read_stream(lp_arena *arena, FILE *stream, size_t limit, lp_bytes *bytes, lp_error *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0) {
        return LP_FAIL(error, "cannot read: %s", strerror(errno));
    }
    /* /dev/zero and its like never end. Standard input is often /dev/null. */
    if (S_ISCHR(status.st_mode) && stream != stdin && !isatty(fileno(stream))) {
        return LP_FAIL(error, "cannot read: it is a device, not a file");
    }
    /* A pipe has no size, so the room doubles until a read falls short of it. */
    size_t room = status.st_size > 0 ? (size_t)status.st_size : 1 << 16;
    *bytes = (lp_bytes){0};
    for (bool too_large = room > limit && status.st_size > 0; !too_large; too_large = bytes->size > limit) {
        char *data = LP_NEW(arena, char, room + 1, error);
        if (!data) {
            return false;
        }
        if (bytes->size > 0) {
            memcpy(data, bytes->data, bytes->size);
        }
        bytes->data = data;
        bytes->size += fread(data + bytes->size, 1, room + 1 - bytes->size, stream);
        if (ferror(stream)) {
            return LP_FAIL(error, "cannot read: %s", strerror(errno));
        }
        if (bytes->size <= room && bytes->size <= limit) {
            return true;
        }
        room = room < limit / 2 ? 2 * room : limit;
    }
    return LP_FAIL(error, "larger than the limit of %zu MiB", limit >> 20);
}

bool lp_fail_to_open(const char *path, int cause, lp_error *error) {
    /* In an 8-bit code page an accented letter is one high byte, which UTF-8 would follow with another. */
    bool is_utf8 = true;
    for (const unsigned char *letter = (const unsigned char *)path; *letter; letter++) {
        is_utf8 &= letter[0] < 0xC0 || (letter[1] & 0xC0) == 0x80;
    }
    return LP_FAIL(error, "%s: cannot read: %s%s", path, strerror(cause),
                   cause == ENOENT && !is_utf8 ? "; the file that names it uses an old code page, so save it as UTF-8"
                                               : "");
}

bool lp_read_file(lp_arena *arena, const char *path, size_t limit, lp_bytes *bytes, lp_error *error) {
    if (!path) {
        return read_stream(arena, stdin, limit, bytes, error) || LP_FAIL_IN(error, "standard input");
    }
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return lp_fail_to_open(path, errno, error);
    }
    const bool read = read_stream(arena, stream, limit, bytes, error);
    fclose(stream);
    return read || LP_FAIL_IN(error, "%s", path);
}

/* A file's next contents, written beside it. */
typedef struct file_draft {
    char target[PATH_MAX]; /* symbolic links resolved, so that they survive */
    char path[PATH_MAX];   /* empty until the draft exists */
} file_draft;

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool write_draft(const char *path, size_t number, lp_bytes contents, file_draft *draft, lp_error *error) {
    struct stat earlier;
    const bool exists = stat(path, &earlier) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) {
        return LP_FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    }
    if (exists && !S_ISREG(earlier.st_mode)) {
        return LP_FAIL(error, "%s: cannot write: it is not a regular file", path);
    }
    if (!realpath(path, draft->target)) {
        snprintf(draft->target, sizeof draft->target, "%s", path);
    }
    /* A killed run can leave its draft, and in a container the next has the same process number. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(draft->path, sizeof draft->path, "%.*s.lightproof-%ld-%zu-%ld",
             (int)(file_name(draft->target) - draft->target), draft->target, (long)getpid(), number, now.tv_nsec);
    FILE *stream = fopen(draft->path, "wbx");
    if (!stream) {
        draft->path[0] = 0;
        return LP_FAIL(error, "%s: cannot write: %s", path, errno == ENOENT ? "no such folder" : strerror(errno));
    }
    if (exists) {
        fchmod(fileno(stream), earlier.st_mode & 0777);
    }
    const bool written = contents.size == 0 || (fwrite(contents.data, 1, contents.size, stream) == contents.size &&
                                                fflush(stream) == 0 && fsync(fileno(stream)) == 0);
    return (fclose(stream) == 0 && written) || LP_FAIL(error, "%s: cannot write: %s", path, strerror(errno));
}

bool lp_check_writable(const char *path, lp_error *error) {
    file_draft trial = {0};
    const bool writable = write_draft(path, 0, (lp_bytes){0}, &trial, error);
    unlink(trial.path);
    return writable;
}

bool lp_replace_files(size_t count, const char *const paths[], const lp_bytes contents[], lp_error *error) {
    lp_arena arena = {0};
    file_draft *drafts = LP_NEW(&arena, file_draft, count, error);
    bool done = drafts != NULL;
    for (size_t i = 0; done && i < count; i++) {
        done = write_draft(paths[i], i, contents[i], &drafts[i], error);
    }
    for (size_t i = 0; drafts && i < count; i++) {
        done = done && (rename(drafts[i].path, drafts[i].target) == 0 ||
                        LP_FAIL(error, "%s: cannot write: %s", paths[i], strerror(errno)));
        if (!done) {
            unlink(drafts[i].path);
        }
    }
    lp_release_arena(&arena);
    return done;
}

typedef struct file_identity {
    uintmax_t device, node;
} file_identity;

static bool identify(const char *path, file_identity *identity) {
    struct stat status;
    const bool exists = path && stat(path, &status) == 0;
    *identity = exists ? (file_identity){status.st_dev, status.st_ino} : (file_identity){0};
    return exists;
}

static int compare_identities(const void *one, const void *other) {
    return memcmp(one, other, sizeof(file_identity));
}

bool lp_is_same_file(const char *path, const char *other_path) {
    file_identity one;
    file_identity other;
    return identify(path, &one) && identify(other_path, &other) && compare_identities(&one, &other) == 0;
}

bool lp_find_shared_file(const char *const paths[], size_t count, const char *const others[], size_t other_count,
                         const char **shared, lp_error *error) {
    lp_arena scratch = {0};
    file_identity *known = LP_NEW(&scratch, file_identity, other_count, error);
    if (!known) {
        return false;
    }
    size_t known_count = 0;
    for (size_t i = 0; i < other_count; i++) {
        known_count += identify(others[i], &known[known_count]);
    }
    qsort(known, known_count, sizeof *known, compare_identities);
    *shared = NULL;
    for (size_t i = 0; i < count && !*shared; i++) {
        file_identity sought;
        if (identify(paths[i], &sought) && bsearch(&sought, known, known_count, sizeof *known, compare_identities)) {
            *shared = paths[i];
        }
    }
    lp_release_arena(&scratch);
    return true;
}

char *lp_path_beside(lp_arena *arena, const char *referrer, const char *name, lp_error *error) {
    const int folder_length = name[0] == '/' ? 0 : (int)(file_name(referrer) - referrer);
    char *path = lp_format(arena, error, "%.*s%s", folder_length, referrer, name);
    for (char *letter = path ? strchr(path + folder_length, '\\') : NULL; letter; letter = strchr(letter, '\\')) {
        *letter = '/';
    }
    return path;
}

const char *lp_path_extension(const char *path) {
    const char *dot = strrchr(file_name(path), '.');
    return dot ? dot : path + strlen(path);
}
