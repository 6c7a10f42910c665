#include <search.h>
#include <string.h>

#include "scene/json/loader.h"

typedef struct name_entry {
    lp_name_kind kind;
    const char *name;
    void *value;
} name_entry;

static int compare_entries(const void *one, const void *other) {
    const name_entry *a = one;
    const name_entry *b = other;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

void *lp_look_up(lp_loader *loader, lp_name_kind kind, const char *name, size_t size, bool *is_new) {
    name_entry *const *found = tfind(&(name_entry){.kind = kind, .name = name}, &loader->names, compare_entries);
    *is_new = !found;
    if (found) {
        return (*found)->value;
    }
    name_entry *entry = LP_NEW(&loader->scratch, name_entry, 1, loader->error);
    void *value = lp_allocate(&loader->scene->arena, 1, size, loader->error);
    if (!entry || !value) {
        return NULL;
    }
    *entry = (name_entry){kind, name, value};
    if (!tsearch(entry, &loader->names, compare_entries)) {
        lp_set_error(loader->error, "out of memory");
        return NULL;
    }
    return value;
}

void *lp_look_up_file(lp_loader *loader, const lp_object *object, const char *key, lp_name_kind kind, size_t size,
                      const char **new_path) {
    const char *path =
        lp_path_beside(&loader->scratch, object->document->path, lp_get_text(object, key), loader->error);
    bool is_new = false;
    void *value = path && lp_note_file(loader, path) ? lp_look_up(loader, kind, path, size, &is_new) : NULL;
    *new_path = is_new ? path : NULL;
    return value;
}

bool lp_note_file(lp_loader *loader, const char *path) {
    lp_scene *scene = loader->scene;
    bool is_new;
    char *copy = lp_look_up(loader, LP_NAME_FILE, path, strlen(path) + 1, &is_new);
    if (!copy || !is_new) {
        return copy != NULL;
    }
    scene->files = lp_make_room(loader, scene->files, scene->file_count, sizeof *scene->files, &loader->file_room);
    if (scene->files) {
        scene->files[scene->file_count++] = memcpy(copy, path, strlen(path) + 1);
    }
    return scene->files != NULL;
}

void *lp_make_room(lp_loader *loader, void *items, size_t count, size_t size, size_t *room) {
    if (count < *room) {
        return items;
    }
    *room = 2 * count + 8;
    void *moved = lp_allocate(&loader->scene->arena, *room, size, loader->error);
    return moved && count > 0 ? memcpy(moved, items, count * size) : moved;
}

static void leave_to_arena(void *entry) {
    (void)entry;
}

void lp_release_loader(lp_loader *loader) {
    tdestroy(loader->names, leave_to_arena);
    lp_release_arena(&loader->scratch);
}
