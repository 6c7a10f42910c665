/* A glTF file as a scene: its cameras, its punctual lights and its shapes. */
#include <string.h>

#include "scene/compass.h"
#include "scene/mesh/gltf.h"

static const double RIGHT_ANGLE = 1.5708; /* as it is rounded up */

/* glTF is Y-up. */
static lp_transform in_scene(const lp_scene *scene, const lp_transform *file_from_item) {
    const lp_vec3 east = {1, 0, 0};
    const lp_transform upright = {.axes = {east, scene->up, lp_vec3_cross(east, scene->up)}};
    const lp_transform mirror = lp_mesh_mirror(scene);
    const lp_transform scene_from_file = lp_transform_compose(&mirror, &upright);
    return lp_transform_compose(&scene_from_file, file_from_item);
}

/* The node's name, else that of the camera or light that it uses, else its place. */
static const char *name_node(lp_gltf *gltf, const lp_gltf_node *node, const cJSON *used) {
    const char *name = lp_text_of(lp_member(node->json, "name"));
    name = *name ? name : lp_text_of(lp_member(used, "name"));
    return *name ? lp_format(gltf->import->arena, gltf->import->error, "%s", name)
                 : lp_format(gltf->import->arena, gltf->import->error, "nodes[%zu]", node->index);
}

/* A node's scale changes neither a camera nor a light. */
static bool place_node(lp_gltf *gltf, const lp_gltf_node *node, bool is_aimed, lp_vec3 *position, lp_frame *frame) {
    const lp_scene *scene = gltf->import->loader->scene;
    const lp_transform placement = in_scene(scene, &node->file_from_node);
    const lp_vec3 back = lp_vec3_normalize(placement.axes.z);
    const lp_vec3 up = lp_vec3_normalize(placement.axes.y);
    const bool is_flat = !isfinite(lp_vec3_dot(back, up)) || lp_are_parallel(back, up);
    *position = placement.translation;
    *frame = is_flat ? LP_IDENTITY.axes : lp_seen_frame(scene, up, back);
    if (!lp_count_geometry(gltf->import->loader, (lp_bounds){*position, *position}, 0)) {
        return lp_place_error(&gltf->document, node->json), false;
    }
    return !is_flat || !is_aimed || LP_FAIL_IN_GLTF(gltf, node->json, "a scale of 0 leaves it without a direction");
}

static bool read_type(lp_gltf *gltf, const cJSON *json, const char *const types[], size_t count, int *type) {
    return lp_choose_word("type", lp_text_of(lp_member(json, "type")), types, count, type, gltf->import->error) ||
           (lp_place_error(&gltf->document, json), false);
}

static bool read_lens(lp_gltf *gltf, const cJSON *json, lp_scene_view *view) {
    static const char *const TYPES[] = {[LP_PERSPECTIVE] = "perspective", [LP_ORTHOGRAPHIC] = "orthographic"};
    int type;
    if (!read_type(gltf, json, TYPES, LP_COUNT_OF(TYPES), &type)) {
        return false;
    }
    const cJSON *lens = lp_member(json, TYPES[type]);
    lp_camera *camera = &view->camera;
    double half_width = 0;
    double half_height = 0;
    camera->projection = (lp_projection)type;
    if (!lp_read_gltf_numbers(gltf, lens, "yfov", 1, LP_TINY, lp_radians(179), &camera->field_of_view) ||
        !lp_read_gltf_numbers(gltf, lens, "aspectRatio", 1, LP_TINY, 1 / LP_TINY, &view->aspect) ||
        !lp_read_gltf_numbers(gltf, lens, "xmag", 1, LP_TINY, LP_MAX_COORDINATE, &half_width) ||
        !lp_read_gltf_numbers(gltf, lens, "ymag", 1, LP_TINY, LP_MAX_COORDINATE, &half_height) ||
        !lp_read_gltf_numbers(gltf, lens, "znear", 1, 0, LP_MAX_COORDINATE, &camera->near_clip) ||
        !lp_read_gltf_numbers(gltf, lens, "zfar", 1, camera->near_clip + LP_TINY, INFINITY, &camera->far_clip)) {
        return false;
    }
    camera->far_clip = camera->far_clip > LP_MAX_COORDINATE ? 0 : camera->far_clip;
    if (type == LP_PERSPECTIVE) {
        return camera->field_of_view > 0 || LP_FAIL_IN_GLTF(gltf, json, "needs \"perspective\", with \"yfov\"");
    }
    camera->height = 2 * half_height;
    view->aspect = half_width / half_height;
    return half_width * half_height > 0 ||
           LP_FAIL_IN_GLTF(gltf, json, "needs \"orthographic\", with \"xmag\" and \"ymag\"");
}

static bool add_cameras(lp_gltf *gltf) {
    lp_scene *scene = gltf->import->loader->scene;
    size_t count = scene->view_count;
    for (size_t i = 0; i < gltf->node_count; i++) {
        count += lp_member(gltf->nodes[i].json, "camera") != NULL;
    }
    lp_gltf_list cameras;
    lp_scene_view *views = LP_NEW(&scene->arena, lp_scene_view, count, gltf->import->error);
    if (!views || !lp_index_gltf_list(gltf, lp_member(gltf->document.root, "cameras"), &cameras)) {
        return false;
    }
    scene->views = scene->view_count > 0 ? memcpy(views, scene->views, scene->view_count * sizeof *views) : views;
    for (const lp_gltf_node *node = gltf->nodes; node < gltf->nodes + gltf->node_count; node++) {
        const cJSON *used = lp_member(node->json, "camera");
        if (!used) {
            continue;
        }
        lp_scene_view *view = &views[scene->view_count++];
        size_t index;
        if (!lp_read_gltf_index(gltf, used, "camera", &cameras, &index) ||
            !(view->name = name_node(gltf, node, cameras.items[index])) ||
            !read_lens(gltf, cameras.items[index], view) ||
            !place_node(gltf, node, true, &view->camera.position, &view->camera.frame)) {
            return false;
        }
    }
    return true;
}

static bool read_cone(lp_gltf *gltf, const cJSON *spot, lp_omni *omni) {
    omni->outer_angle = LP_PI / 4;
    return lp_read_gltf_numbers(gltf, spot, "outerConeAngle", 1, LP_TINY, RIGHT_ANGLE, &omni->outer_angle) &&
           lp_read_gltf_numbers(gltf, spot, "innerConeAngle", 1, 0, omni->outer_angle, &omni->inner_angle);
}

/* Each shines along its node's -z. */
static bool add_light(lp_gltf *gltf, const lp_gltf_node *node, const cJSON *json) {
    enum {
        DIRECTIONAL,
        POINT,
        SPOT
    };
    static const char *const TYPES[] = {[DIRECTIONAL] = "directional", [POINT] = "point", [SPOT] = "spot"};
    int type;
    double color[3] = {1, 1, 1};
    lp_omni omni = {.amount = 1};
    if (!read_type(gltf, json, TYPES, LP_COUNT_OF(TYPES), &type) ||
        !lp_read_gltf_numbers(gltf, json, "color", 3, 0, LP_MAX_AMOUNT, color) ||
        !lp_read_gltf_numbers(gltf, json, "intensity", 1, 0,
                              LP_MAX_AMOUNT / lp_greater(1, lp_brightest((lp_rgb){color[0], color[1], color[2]})),
                              &omni.amount) ||
        !place_node(gltf, node, type != POINT, &omni.position, &omni.frame) ||
        (type == SPOT && !read_cone(gltf, lp_member(json, "spot"), &omni))) {
        return false;
    }
    omni.is_spot = type == SPOT;
    lp_light light = {.type = type == DIRECTIONAL ? LP_SUN : LP_OMNI,
                      .name = name_node(gltf, node, json),
                      .tint = {color[0], color[1], color[2]},
                      .shadows = true,
                      .visible = true};
    if (type == DIRECTIONAL) {
        light.sun = (lp_sun){.to_sun = omni.frame.z, .illuminance = omni.amount};
    } else {
        light.omni = omni;
    }
    return light.name && lp_add_light(gltf->import->loader, &light);
}

bool lp_add_gltf_cameras_and_lights(lp_gltf *gltf) {
    lp_gltf_list lights;
    bool added = add_cameras(gltf) && lp_index_gltf_list(gltf, lp_gltf_lights(gltf->document.root), &lights);
    for (const lp_gltf_node *node = gltf->nodes; added && node < gltf->nodes + gltf->node_count; node++) {
        const cJSON *used = lp_member(lp_extension(node->json, "KHR_lights_punctual"), "light");
        size_t index;
        added = !used || (lp_read_gltf_index(gltf, used, "light", &lights, &index) &&
                          add_light(gltf, node, lights.items[index]));
    }
    return added;
}

static bool add_shapes(lp_loader *loader, const lp_mesh_file *file) {
    size_t key_count = 0;
    for (size_t i = 0; i < file->part_count; i++) {
        key_count = file->parts[i].material_key < key_count ? key_count : file->parts[i].material_key + 1;
    }
    size_t *materials = LP_NEW(&loader->scratch, size_t, key_count, loader->error); /* index + 1, or 0 */
    bool added = materials != NULL;
    for (const lp_mesh_part *part = file->parts; added && part < file->parts + file->part_count; part++) {
        size_t *material = &materials[part->material_key];
        if (!*material) {
            added = lp_add_material(loader, &part->material);
            *material = loader->scene->material_count;
        }
        lp_shape shape = {LP_SHAPE_MESH, *material - 1, in_scene(loader->scene, &part->file_from_part),
                          .mesh = part->mesh};
        const lp_material *base = lp_reflecting_part(&part->material);
        shape.mesh.uvs = part->material.texture || base->texture ? shape.mesh.uvs : NULL;
        added = added && lp_count_geometry(loader, lp_shape_bounds(&shape), lp_count_triangles(&shape.mesh)) &&
                lp_add_shape(loader, &shape);
    }
    return added;
}

bool lp_read_gltf_scene(lp_loader *loader, const char *path) {
    lp_mesh_import import = {
        .path = path, .keep_materials = true, .loader = loader, .error = loader->error, .arena = &loader->scene->arena};
    lp_mesh_file file;
    bool read = lp_note_file(loader, path) && lp_import_mesh_file(&import, &file);
    for (size_t i = 0; read && i < file.side_file_count; i++) {
        read = lp_note_file(loader, file.side_files[i]);
    }
    return read && (add_shapes(loader, &file) || LP_FAIL_IN(loader->error, "%s", path));
}
