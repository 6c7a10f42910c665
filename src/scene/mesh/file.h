/* Mesh files: OBJ, PLY, glTF, STL and FBX. */
#pragma once

#include "scene/scene.h"

/* The faces of a file that share a material, where one of its nodes puts them. */
typedef struct lp_mesh_part {
    lp_mesh mesh;
    lp_transform file_from_part;
    lp_material material; /* diffuse, with the file's colour and texture */
} lp_mesh_part;

typedef struct lp_mesh_file {
    size_t part_count; /* at least 1 */
    lp_mesh_part *parts;
    size_t side_file_count;
    const char **side_files; /* the material libraries, buffers and textures that were read */
} lp_mesh_file;

/* Without `keep_materials`, parts have no material or vertex colours, and the files that hold those are not needed.
 * Parts keep the UVs that the file gives them. Any error names the file. Not for use by two threads at once. */
bool lp_read_mesh_file(lp_arena *arena, const char *path, bool keep_materials, lp_mesh_file *file, lp_error *error);

/* By its extension. */
bool lp_is_mesh_file(const char *path);
