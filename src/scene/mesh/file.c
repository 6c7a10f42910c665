#include "scene/mesh/file.h"

#include <assimp/cimport.h>
#include <string.h>
#include <strings.h>

#include "scene/compass.h"
#include "scene/mesh/import.h"

static const struct {
    const char *extension;
    bool (*read)(lp_mesh_import *import, lp_bytes raw);
} formats[] = {
    [LP_MESH_OBJ] = {".obj", lp_read_obj},    [LP_MESH_PLY] = {".ply", lp_read_ply},
    [LP_MESH_GLTF] = {".gltf", lp_tidy_gltf}, [LP_MESH_GLB] = {".glb", lp_tidy_gltf},
    [LP_MESH_STL] = {".stl", lp_read_stl},    [LP_MESH_FBX] = {".fbx", lp_tidy_fbx},
};

static bool find_format(const char *path, lp_mesh_format *format) {
    for (*format = 0; *format < LP_COUNT_OF(formats); ++*format) {
        if (strcasecmp(lp_path_extension(path), formats[*format].extension) == 0) {
            return true;
        }
    }
    return false;
}

bool lp_is_mesh_file(const char *path) {
    lp_mesh_format format;
    return find_format(path, &format);
}

bool lp_is_gltf_file(const char *path) {
    lp_mesh_format format;
    return find_format(path, &format) && (format == LP_MESH_GLTF || format == LP_MESH_GLB);
}

/* Unity brings files in by negating x, and Unreal, where z is up, by negating y. */
lp_transform lp_mesh_mirror(const lp_scene *scene) {
    lp_transform mirror = LP_IDENTITY;
    *(scene->up.z != 0 ? &mirror.axes.y.y : &mirror.axes.x.x) = lp_is_left_handed(scene) ? -1 : 1;
    return mirror;
}

/* Each copy of the file is released as soon as the next exists, which keeps the peak of memory down. */
static bool parse(lp_mesh_import *import) {
    lp_arena raw_arena = {0};
    lp_bytes raw;
    const bool read = lp_read_file(&raw_arena, import->path, LP_MAX_MESH_BYTES, &raw, import->error);
    const bool accepted = read && (raw.size > 0 || LP_FAIL(import->error, "the file is empty")) &&
                          formats[import->format].read(import, raw);
    lp_release_arena(&raw_arena);
    const bool parsed =
        accepted && (!import->for_assimp.data || lp_parse_with_assimp(import, formats[import->format].extension));
    lp_release_arena(&import->input);
    return parsed || (read && LP_FAIL_IN(import->error, "%s", import->path));
}

bool lp_set_only_draft(lp_mesh_import *import, lp_mesh_draft draft) {
    if (!(import->drafts = LP_NEW(&import->scratch, lp_mesh_draft, 1, import->error))) {
        return false;
    }
    import->drafts[import->draft_count++] = draft;
    return true;
}

static bool finish_drafts(lp_mesh_import *import, lp_mesh_file *file) {
    if (!(file->parts = LP_NEW(import->arena, lp_mesh_part, import->draft_count, import->error))) {
        return false;
    }
    for (const lp_mesh_draft *draft = import->drafts; draft < import->drafts + import->draft_count; draft++) {
        lp_mesh_part *part = &file->parts[file->part_count];
        *part = (lp_mesh_part){.file_from_part = LP_IDENTITY};
        lp_file_material stated = LP_PLAIN_FILE_MATERIAL;
        if ((import->keep_materials && !lp_find_draft_material(import, draft, &stated)) ||
            !lp_finish_part(import, draft, &stated, part)) {
            return false;
        }
        file->part_count += part->mesh.face_count > 0;
    }
    return true;
}

static bool collect_parts(lp_mesh_import *import, lp_mesh_file *file) {
    return (import->scene ? lp_place_nodes : finish_drafts)(import, file) &&
           (file->part_count > 0 || import->loader || LP_FAIL(import->error, LP_NO_FACES));
}

static bool list_side_files(lp_mesh_import *import, lp_mesh_file *file) {
    for (const lp_mesh_source *source = import->sources; source; source = source->next) {
        file->side_file_count += !source->embedded;
    }
    file->side_files = LP_NEW(import->arena, const char *, file->side_file_count, import->error);
    size_t place = file->side_file_count;
    for (const lp_mesh_source *source = import->sources; file->side_files && source; source = source->next) {
        if (!source->embedded) {
            file->side_files[--place] = source->path;
        }
    }
    return file->side_files != NULL;
}

bool lp_import_mesh_file(lp_mesh_import *import, lp_mesh_file *file) {
    *file = (lp_mesh_file){0};
    const bool done =
        (find_format(import->path, &import->format) ||
         LP_FAIL(import->error, "%s: a mesh file must end in .obj, .ply, .gltf, .glb, .stl or .fbx", import->path)) &&
        parse(import) &&
        ((collect_parts(import, file) && list_side_files(import, file)) ||
         LP_FAIL_IN(import->error, "%s", import->path));
    aiReleaseImport(import->scene);
    lp_release_tree(import->source_tree);
    lp_release_arena(&import->scratch);
    return done;
}

bool lp_read_mesh_file(lp_arena *arena, const char *path, bool keep_materials, lp_mesh_file *file, lp_error *error) {
    lp_mesh_import import = {.path = path, .keep_materials = keep_materials, .error = error, .arena = arena};
    return lp_import_mesh_file(&import, file);
}
