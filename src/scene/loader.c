#include "scene/loader.h"

#include <search.h>
#include <string.h>

#include "scene/bounds.h"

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

void *lp_find_name(const lp_loader *loader, lp_name_kind kind, const char *name) {
    name_entry *const *found = tfind(&(name_entry){.kind = kind, .name = name}, &loader->names, compare_entries);
    return found ? (*found)->value : NULL;
}

void *lp_look_up(lp_loader *loader, lp_name_kind kind, const char *name, size_t size, bool *is_new) {
    void *known = lp_find_name(loader, kind, name);
    *is_new = !known;
    if (known) {
        return known;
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

/* `items`, moved if need be so that one more fits. Null without memory. */
static void *make_room(lp_loader *loader, void *items, size_t count, size_t size, size_t *room) {
    if (count < *room) {
        return items;
    }
    *room = 2 * count + 8;
    void *moved = lp_allocate(&loader->scene->arena, *room, size, loader->error);
    return moved && count > 0 ? memcpy(moved, items, count * size) : moved;
}

bool lp_note_file(lp_loader *loader, const char *path) {
    lp_scene *scene = loader->scene;
    bool is_new;
    char *copy = lp_look_up(loader, LP_NAME_FILE, path, strlen(path) + 1, &is_new);
    if (!copy || !is_new) {
        return copy != NULL;
    }
    scene->files = make_room(loader, scene->files, scene->file_count, sizeof *scene->files, &loader->file_room);
    if (scene->files) {
        scene->files[scene->file_count++] = memcpy(copy, path, strlen(path) + 1);
    }
    return scene->files != NULL;
}

bool lp_add_material(lp_loader *loader, const lp_material *material) {
    lp_scene *scene = loader->scene;
    scene->materials =
        make_room(loader, scene->materials, scene->material_count, sizeof *material, &loader->material_room);
    if (scene->materials) {
        scene->materials[scene->material_count++] = *material;
    }
    return scene->materials != NULL;
}

bool lp_add_shape(lp_loader *loader, const lp_shape *shape) {
    lp_scene *scene = loader->scene;
    if (scene->shape_count == LP_MAX_SHAPES) {
        return LP_FAIL(loader->error, "takes the scene past the limit of %d shapes and mesh parts", LP_MAX_SHAPES);
    }
    if (scene->materials[shape->material].type == LP_EMISSIVE &&
        (loader->emissive_triangle_count += lp_count_triangles(&shape->mesh)) > LP_MAX_EMISSIVE_TRIANGLES) {
        return LP_FAIL(loader->error, "takes the scene past the limit of %d emissive triangles",
                       LP_MAX_EMISSIVE_TRIANGLES);
    }
    scene->shapes = make_room(loader, scene->shapes, scene->shape_count, sizeof *shape, &loader->shape_room);
    if (scene->shapes) {
        scene->shapes[scene->shape_count++] = *shape;
    }
    return scene->shapes != NULL;
}

bool lp_add_light(lp_loader *loader, const lp_light *light) {
    lp_scene *scene = loader->scene;
    if (scene->light_count == LP_MAX_LIGHTS) {
        return LP_FAIL(loader->error, "takes the scene past the limit of %d lights", LP_MAX_LIGHTS);
    }
    scene->lights = make_room(loader, scene->lights, scene->light_count, sizeof *light, &loader->light_room);
    if (scene->lights) {
        scene->lights[scene->light_count] = *light;
        scene->lights[scene->light_count].number = (uint32_t)scene->light_count;
        scene->light_count++;
    }
    return scene->lights != NULL;
}

bool lp_count_geometry(lp_loader *loader, lp_bounds bounds, size_t triangle_count) {
    loader->triangle_count += triangle_count;
    if (loader->triangle_count > LP_MAX_TRIANGLES) {
        return LP_FAIL(loader->error, "takes the scene past the limit of %d triangles", LP_MAX_TRIANGLES);
    }
    return lp_bounds_reach(bounds) <= LP_MAX_COORDINATE ||
           LP_FAIL(loader->error, "reaches %.3g m from the origin; the limit is %g m", lp_bounds_reach(bounds),
                   LP_MAX_COORDINATE);
}

size_t lp_count_triangles(const lp_mesh *mesh) {
    size_t count = mesh->face_count;
    for (size_t i = 0; i < mesh->face_count; i++) {
        count += mesh->faces[i][3] != mesh->faces[i][2];
    }
    return count;
}

static void leave_to_arena(void *entry) {
    (void)entry;
}

void lp_release_tree(void *tree) {
    tdestroy(tree, leave_to_arena);
}

void lp_release_loader(lp_loader *loader) {
    lp_release_tree(loader->names);
    lp_release_arena(&loader->scratch);
}
