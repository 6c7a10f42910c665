/* Runs Assimp on files that we read for it, so that each one is known and none can be missed in silence. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "scene/mesh/import.h"

static int compare_sources(const void *one, const void *other) {
    const lp_mesh_source *a = one;
    const lp_mesh_source *b = other;
    return a->embedded != b->embedded ? a->embedded - b->embedded : strcmp(a->path, b->path);
}

lp_mesh_source *lp_note_source(lp_mesh_import *import, const char *path, bool embedded) {
    lp_mesh_source *const *known =
        tfind(&(lp_mesh_source){.path = path, .embedded = embedded}, &import->source_tree, compare_sources);
    if (known) {
        return *known;
    }
    lp_mesh_source *source = LP_NEW(&import->scratch, lp_mesh_source, 1, import->error);
    const char *copy = lp_format(import->arena, import->error, "%s", path);
    if (!source || !copy) {
        return NULL;
    }
    *source = (lp_mesh_source){.path = copy, .embedded = embedded, .next = import->sources};
    if (!tsearch(source, &import->source_tree, compare_sources)) {
        lp_set_error(import->error, "out of memory");
        return NULL;
    }
    import->sources = source;
    return source;
}

/* glTF names files by URI, in which a space is %20. */
static void decode_uri(char *text) {
    for (const char *from = text; (*text = *from); text++, from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *text = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        }
    }
}

lp_mesh_source *lp_find_side_file(lp_mesh_import *import, const char *referrer, const char *name) {
    if (!*name) {
        lp_set_error(import->error, "it has neither a file name nor data");
        return NULL;
    }
    char *decoded = lp_format(&import->scratch, import->error, "%s", name);
    if (decoded && lp_imports_gltf(import)) {
        decode_uri(decoded);
    }
    const char *path = decoded ? lp_path_beside(&import->scratch, referrer, decoded, import->error) : NULL;
    if (!path) {
        return NULL;
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        /* Exporters record folders of their author's machine, and the files then travel side by side. */
        const int cause = errno;
        const char *slash = strrchr(path, '/');
        const char *nearby = lp_path_beside(&import->scratch, referrer, slash ? slash + 1 : path, import->error);
        if (!nearby || stat(nearby, &status) != 0) {
            lp_fail_to_open(path, cause, import->error);
            return NULL;
        }
        path = nearby;
    }
    if (!S_ISREG(status.st_mode)) {
        lp_set_error(import->error, "%s: cannot read: it is not a regular file", path);
        return NULL;
    }
    lp_mesh_source *source = lp_note_source(import, path, false);
    if (source) {
        source->size = (size_t)status.st_size;
    }
    return source;
}

typedef struct file_server {
    lp_mesh_import *import;
    char mesh_name[32]; /* has no folder, so Assimp asks for side files by the names that the mesh gives them */
    lp_bytes mesh;
    bool failed; /* after which Assimp would guess at other paths */
} file_server;

typedef struct open_file {
    struct aiFile handle; /* first, so that the two share an address */
    lp_bytes bytes;
    size_t position;
} open_file;

static size_t read_items(struct aiFile *handle, char *items, size_t size, size_t count) {
    open_file *file = (open_file *)handle;
    const size_t left = size ? (file->bytes.size - file->position) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(items, file->bytes.data + file->position, count * size);
    }
    file->position += count * size;
    return count;
}

static size_t tell_position(struct aiFile *handle) {
    return ((open_file *)handle)->position;
}

static size_t tell_size(struct aiFile *handle) {
    return ((open_file *)handle)->bytes.size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)handle;
    offset += origin == aiOrigin_CUR ? file->position : origin == aiOrigin_END ? file->bytes.size : 0;
    if (offset > file->bytes.size) {
        return aiReturn_FAILURE;
    }
    file->position = offset;
    return aiReturn_SUCCESS;
}

static bool find_bytes(file_server *server, const char *name, lp_bytes *bytes) {
    lp_mesh_import *import = server->import;
    if (strcmp(name, server->mesh_name) == 0) {
        *bytes = server->mesh;
        return true;
    }
    lp_mesh_source *source = lp_find_side_file(import, import->path, name);
    if (!source || (!source->bytes.data &&
                    !lp_read_file(&import->input, source->path, LP_MAX_MESH_BYTES, &source->bytes, import->error))) {
        return false;
    }
    *bytes = source->bytes;
    return true;
}

static struct aiFile *open_for_assimp(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    file_server *server = (file_server *)(void *)system->UserData;
    open_file *file = server->failed ? NULL : LP_NEW(&server->import->input, open_file, 1, server->import->error);
    if (!file || !find_bytes(server, name, &file->bytes)) {
        server->failed = true;
        return NULL;
    }
    file->handle =
        (struct aiFile){.ReadProc = read_items, .TellProc = tell_position, .FileSizeProc = tell_size, .SeekProc = seek};
    return &file->handle;
}

static void close_for_assimp(struct aiFileIO *system, struct aiFile *handle) {
    (void)system, (void)handle;
}

/* Assimp drops a glTF face that names no vertex, and says so only in its log. */
static void listen_to_assimp(const char *message, char *context) {
    file_server *server = (file_server *)(void *)context;
    if (strstr(message, "out-of-range indices")) {
        lp_set_error(server->import->error, "a face names a vertex that does not exist");
        server->failed = true;
    }
}

static bool run_assimp(lp_mesh_import *import, const char *extension) {
    static const char *const unwanted[] = {AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
                                           AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    for (size_t i = 0; i < LP_COUNT_OF(unwanted); i++) {
        aiSetImportPropertyInteger(settings, unwanted[i], 0);
    }
    file_server server = {.import = import, .mesh = import->for_assimp};
    snprintf(server.mesh_name, sizeof server.mesh_name, "the mesh%s", extension);
    struct aiFileIO system = {open_for_assimp, close_for_assimp, (char *)&server};
    const struct aiLogStream listener = {listen_to_assimp, (char *)&server};
    aiAttachLogStream(&listener);
    /* Joining vertices would take ten times the time and memory. Validation walks every mesh for each texture, and a
     * glTF needs none: Assimp checks its indices as it reads, and its nodes are ours. */
    const unsigned steps = lp_imports_gltf(import) ? 0 : aiProcess_ValidateDataStructure;
    import->scene = aiImportFileExWithProperties(server.mesh_name, steps, &system, settings);
    aiDetachLogStream(&listener);
    aiReleasePropertyStore(settings);
    const char *cause = strstr(aiGetErrorString(), "bad_alloc") ? "out of memory" : aiGetErrorString();
    return !server.failed && (import->scene || LP_FAIL(import->error, "cannot be read: %s", cause));
}

/* Assimp has one log and one error text for the whole process, so a host's threads take turns. */
bool lp_parse_with_assimp(lp_mesh_import *import, const char *extension) {
    bool is_parsed;
#pragma omp critical(lp_assimp)
    is_parsed = run_assimp(import, extension);
    return is_parsed;
}
