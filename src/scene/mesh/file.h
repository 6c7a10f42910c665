/* Mesh files: OBJ, PLY, glTF, STL and FBX. */
#pragma once

#include "scene/loader.h"

/* The faces of a file that share a material, where one of its nodes puts them. */
typedef struct lp_mesh_part {
    lp_mesh mesh;
    lp_transform file_from_part;
    lp_material material; /* diffuse, with the file's colour and texture */
    size_t material_key;  /* in a glTF scene, parts that share this share their material */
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

/* Adds a glTF's shapes, with their whole materials, its lights and its cameras to a scene. Any error names the file. */
bool lp_read_gltf_scene(lp_loader *loader, const char *path);

/* What makes the right-handed coordinates of a file suit the scene's hand. */
lp_transform lp_mesh_mirror(const lp_scene *scene);

/* By their extensions. */
bool lp_is_mesh_file(const char *path);
bool lp_is_gltf_file(const char *path);
