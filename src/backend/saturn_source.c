/* scene.c */
#include "backend/saturn_source.h"

#include <inttypes.h>

/* On the SH-2, where a pointer has 4 bytes and nothing is aligned to more. */
enum {
    POINTER_BYTES = 4,
    TEXTURE_BYTES = 12,
    LOBE_BYTES = 20,
    MATERIAL_BYTES = 36,
    PROFILE_BYTES = 24,
    LIGHT_BYTES = 124,
    EXPORT_BYTES = 404
};

#define BOX_SHAPE "{{{#, #}, {#, #}, {#, #}}}"

static size_t count_vertices(const lp_saturn_model *model, const void *attribute) {
    return attribute ? model->world->geometry.vertex_count : 0;
}

static size_t count_branches(const sp_geometry *geometry) {
    const size_t shapes = (size_t)geometry->triangle_count + (size_t)geometry->sphere_count;
    return shapes > 0 ? shapes - 1 : 0;
}

void lp_write_saturn_shapes(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_model *model = exported->model;
    const sp_geometry *geometry = &model->scene.geometry;
    const struct {
        const char *name;
        lp_c_array array;
    } arrays[] = {
        {"positions", {"sp_point", LP_VECTOR_SHAPE, geometry->positions, count_vertices(model, geometry->positions)}},
        {"normals", {"sp_direction", LP_VECTOR_SHAPE, geometry->normals, count_vertices(model, geometry->normals)}},
        {"colors", {"sp_rgb", LP_VECTOR_SHAPE, geometry->colors, count_vertices(model, geometry->colors)}},
        {"uvs", {"sp_pair", "{#, #}", geometry->uvs, count_vertices(model, geometry->uvs)}},
        {"triangles",
         {"sp_triangle", "{{#, #, #}, {#, #, #}, #}", geometry->triangles, (size_t)geometry->triangle_count}},
        {"spheres",
         {"sp_sphere", "{{#, #, #}, #, " LP_FRAME_SHAPE ", {#, #}, #}", geometry->spheres,
          (size_t)geometry->sphere_count}},
    };
    for (size_t i = 0; i < LP_COUNT_OF(arrays); i++) {
        lp_write_c_array(source, arrays[i].array, "%s", arrays[i].name);
    }
}

void lp_write_saturn_tree(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_model *model = exported->model;
    const sp_geometry *geometry = &model->scene.geometry;
    const char *shape = "{{" BOX_SHAPE ", " BOX_SHAPE "}, {#, #}}";
    lp_write_c_array(source, (lp_c_array){"sp_branch", shape, geometry->branches, count_branches(geometry)},
                     "branches");
}

static size_t count_texels(const sp_texture *texture) {
    return (size_t)texture->width * (size_t)texture->height;
}

static void refer_to_texture(lp_c_source *source, const lp_saturn_model *model, const char *field,
                             const sp_texture *texture) {
    if (texture) {
        const char *holder = (const char *)texture - offsetof(lp_saturn_texture, held);
        lp_write_c(source, ".%s = &textures[%td], ", field, (const lp_saturn_texture *)holder - model->textures);
    }
}

void lp_write_saturn_textures(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_model *model = exported->model;
    for (size_t i = 0; i < model->texture_count; i++) {
        const sp_texture *texture = &model->textures[i].held;
        lp_write_c_array(source, (lp_c_array){"sp_texel", "{w, w, w}", texture->texels, count_texels(texture)},
                         "texels_%zu", i);
    }
    for (size_t i = 0; i < model->texture_count; i++) {
        const sp_texture *texture = &model->textures[i].held;
        lp_write_c(source, "%s    {%" PRId32 ", %" PRId32 ", texels_%zu},\n%s",
                   i == 0 ? "\nstatic const sp_texture textures[] = {\n" : "", texture->width, texture->height, i,
                   i + 1 == model->texture_count ? "};\n" : "");
        source->bytes += TEXTURE_BYTES;
    }
}

static void write_lobe(lp_c_source *source, const lp_saturn_model *model, const sp_lobe *lobe, size_t number) {
    lp_write_c_array(source, (lp_c_array){"uint8_t", "b", lobe->openness, count_texels(lobe->table)}, "openness_%zu",
                     number);
    lp_write_c(source, "\nstatic const sp_lobe lobe_%zu = {", number);
    refer_to_texture(source, model, "table", lobe->table);
    lp_write_c(source, ".openness = openness_%zu, .scale = %" PRId32 ", .bits = %d, .diffuse_share = %" PRId32 "};\n",
               number, lobe->scale, lobe->bits, lobe->diffuse_share);
    source->bytes += LOBE_BYTES;
}

static void write_name(lp_c_source *source, const char *name) {
    lp_write_c(source, "    ");
    lp_write_c_string(source, name ? name : "");
    lp_write_c(source, ",\n");
    source->bytes += POINTER_BYTES;
}

void lp_write_saturn_materials(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_model *model = exported->model;
    static const char *const GATES[] = {"SP_GATE_NONE", "SP_GATE_CONE", "SP_GATE_HORIZONTAL", "SP_GATE_VERTICAL"};
    const lp_scene *scene = model->world->scene;
    const sp_material *materials = model->scene.materials;
    if (scene->material_count == 0) {
        return;
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        if (materials[i].lobe) {
            write_lobe(source, model, materials[i].lobe, i);
        }
    }
    lp_write_c(source, "\nstatic const sp_material materials[] = {\n");
    for (size_t i = 0; i < scene->material_count; i++) {
        const sp_material *material = &materials[i];
        lp_write_c(source, "    {");
        lp_write_c_field(source, "color", LP_VECTOR_SHAPE, &material->color);
        refer_to_texture(source, model, "texture", material->texture);
        if (material->lobe) {
            lp_write_c(source, ".lobe = &lobe_%zu, ", i);
        }
        lp_write_c(source, ".gate = %s, .cosine = %" PRId32 ", .sine = %" PRId32 ", .is_flat = %d},\n",
                   GATES[material->gate], material->cosine, material->sine, material->is_flat);
        source->bytes += MATERIAL_BYTES;
    }
    lp_write_c(source, "};\n\nstatic const char *const material_names[] = {\n");
    for (size_t i = 0; i < scene->material_count; i++) {
        write_name(source, scene->materials[i].name);
    }
    lp_write_c(source, "};\n");
}

static const sp_profile *profile_of(const sp_light *light) {
    return light->type == SP_OMNI ? light->omni.profile : NULL;
}

/* Lights share profiles. Each is named after the first light that has it. */
static int32_t first_with_profile(const sp_scene *scene, const sp_profile *profile) {
    int32_t number = 0;
    while (profile_of(&scene->lights[number]) != profile) {
        number++;
    }
    return number;
}

static void write_profile(lp_c_source *source, const sp_profile *profile, int32_t number) {
    static const char *const TYPES[] = {"SP_TYPE_C", "SP_TYPE_B", "SP_TYPE_A"};
    const size_t rows = (size_t)profile->vertical.count;
    const size_t planes = (size_t)profile->horizontal.count;
    lp_write_c_array(source, (lp_c_array){"sp_angle", "#", profile->vertical.values, rows}, "vertical_%d", number);
    lp_write_c_array(source, (lp_c_array){"sp_angle", "#", profile->horizontal.values, planes}, "horizontal_%d",
                     number);
    lp_write_c_array(source, (lp_c_array){"sp_unit", "#", profile->shares, rows * planes}, "shares_%d", number);
    lp_write_c(source,
               "\nstatic const sp_profile profile_%d = {%s, {%zu, vertical_%d}, {%zu, horizontal_%d}, shares_%d};\n",
               number, TYPES[profile->type], rows, number, planes, number, number);
    source->bytes += PROFILE_BYTES;
}

static void write_cone(lp_c_source *source, const sp_cone *cone) {
    lp_write_c(source, ".cone = {");
    lp_write_c_record(source, LP_VECTOR_SHAPE, &cone->axis);
    lp_write_c(source, ", %" PRId64 ", %" PRId64 "}, ", cone->inner, cone->outer);
}

static void write_model(lp_c_source *source, const lp_saturn_model *model, const sp_light *light) {
    switch (light->type) {
    case SP_SUN:
        lp_write_c(source, ".type = SP_SUN, .sun = {.versine = %" PRId64 ", ", light->sun.versine);
        lp_write_c_field(source, "frame", LP_FRAME_SHAPE, &light->sun.frame);
        break;
    case SP_SKY:
        lp_write_c(source, ".type = SP_SKY, .sky = {.horizon = %" PRId32 ", ", light->sky.horizon);
        lp_write_c_field(source, "up", LP_VECTOR_SHAPE, &light->sky.up);
        break;
    case SP_OMNI:
        lp_write_c(source, ".type = SP_OMNI, .omni = {.radius = %" PRId32 ", ", light->omni.radius);
        lp_write_c_field(source, "position", LP_VECTOR_SHAPE, &light->omni.position);
        write_cone(source, &light->omni.cone);
        lp_write_c_field(source, "frame", LP_FRAME_SHAPE, &light->omni.frame);
        if (light->omni.profile) {
            lp_write_c(source, ".profile = &profile_%d, ", first_with_profile(&model->scene, light->omni.profile));
        }
        break;
    case SP_RECT:
        lp_write_c(source, ".type = SP_RECT, .rect = {");
        lp_write_c_field(source, "position", LP_VECTOR_SHAPE, &light->rect.position);
        lp_write_c_field(source, "frame", LP_FRAME_SHAPE, &light->rect.frame);
        lp_write_c_field(source, "half_width", "#", &light->rect.half_width);
        lp_write_c_field(source, "half_height", "#", &light->rect.half_height);
        lp_write_c_field(source, "door_depth", "#", &light->rect.door_depth);
        lp_write_c_field(source, "door_flare", "#", &light->rect.door_flare);
        refer_to_texture(source, model, "texture", light->rect.texture);
        break;
    case SP_JO_POINT:
        lp_write_c(source, ".type = SP_JO_POINT, .jo_point = {.radius = %" PRId32 ", ", light->jo_point.radius);
        lp_write_c_field(source, "position", LP_VECTOR_SHAPE, &light->jo_point.position);
        write_cone(source, &light->jo_point.cone);
        break;
    }
    lp_write_c(source, "}");
}

void lp_write_saturn_lights(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_model *model = exported->model;
    const sp_scene *scene = &model->scene;
    if (scene->light_count == 0) {
        return;
    }
    for (int32_t i = 0; i < scene->light_count; i++) {
        const sp_profile *profile = profile_of(&scene->lights[i]);
        if (profile && first_with_profile(scene, profile) == i) {
            write_profile(source, profile, i);
        }
    }
    lp_write_c(source, "\nstatic const sp_light lights[] = {\n");
    for (const sp_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        lp_write_c(source, "    {");
        lp_write_c_field(source, "color", LP_VECTOR_SHAPE, &light->color);
        lp_write_c(source,
                   ".strength = %" PRId64 ", .luminance = %" PRId64 ",\n     .clearance = %" PRId32
                   ", .has_size = %d, .casts_shadows = %d, .is_visible = %d, .is_glow = %d,\n     ",
                   light->strength, light->luminance, light->clearance, light->has_size, light->casts_shadows,
                   light->is_visible, light->is_glow);
        write_model(source, model, light);
        lp_write_c(source, "},\n");
        source->bytes += LIGHT_BYTES;
    }
    lp_write_c(source, "};\n\nstatic const char *const light_names[] = {\n");
    for (int32_t i = 0; i < scene->light_count; i++) {
        write_name(source, model->world->scene->lights[model->lights[i].number].name);
    }
    lp_write_c(source, "};\n");
}

/* C has no empty arrays, so one without items was not written, and its pointer stays null. */
static void refer_to_array(lp_c_source *source, const char *owner, const char *name, size_t count) {
    if (count > 0) {
        lp_write_c(source, "    %s.%s = %s,\n", owner, name, name);
    }
}

static void write_scene_fields(lp_c_source *source, const lp_saturn_model *model) {
    const sp_scene *scene = &model->scene;
    const sp_geometry *geometry = &scene->geometry;
    const sp_camera *camera = &scene->camera;
    lp_write_c(
        source,
        "    .scene.geometry.triangle_count = %d, .scene.geometry.sphere_count = %d, .scene.geometry.root = %d,\n",
        geometry->triangle_count, geometry->sphere_count, geometry->root);
    refer_to_array(source, ".scene.geometry", "positions", count_vertices(model, geometry->positions));
    refer_to_array(source, ".scene.geometry", "normals", count_vertices(model, geometry->normals));
    refer_to_array(source, ".scene.geometry", "colors", count_vertices(model, geometry->colors));
    refer_to_array(source, ".scene.geometry", "uvs", count_vertices(model, geometry->uvs));
    refer_to_array(source, ".scene.geometry", "triangles", (size_t)geometry->triangle_count);
    refer_to_array(source, ".scene.geometry", "spheres", (size_t)geometry->sphere_count);
    refer_to_array(source, ".scene.geometry", "branches", count_branches(geometry));
    refer_to_array(source, ".scene", "materials", model->world->scene->material_count);
    refer_to_array(source, ".scene", "lights", (size_t)scene->light_count);
    lp_write_c(source, "    .scene.light_count = %d, .scene.seed = %" PRIu32 "U, .scene.shows_illuminance = %d, ",
               scene->light_count, scene->seed, scene->shows_illuminance);
    lp_write_c_field(source, "scene.up", LP_VECTOR_SHAPE, &scene->up);
    lp_write_c(
        source,
        "\n    .scene.camera = {.width = %d, .height = %d, .is_orthographic = %d, .samples_centers = %d,\n        ",
        camera->width, camera->height, camera->is_orthographic, camera->samples_centers);
    lp_write_c_field(source, "position", LP_VECTOR_SHAPE, &camera->position);
    lp_write_c_field(source, "forward", LP_VECTOR_SHAPE, &camera->forward);
    lp_write_c_field(source, "right", LP_VECTOR_SHAPE, &camera->right);
    lp_write_c_field(source, "down", LP_VECTOR_SHAPE, &camera->down);
    lp_write_c(source, "},\n");
}

void lp_write_saturn_root(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_model *model = exported->model;
    const sp_screen *screen = &exported->screen;
    lp_write_c(source, "\nconst sp_export sp_exported = {\n");
    write_scene_fields(source, model);
    refer_to_array(source, "", "material_names", model->world->scene->material_count);
    refer_to_array(source, "", "light_names", (size_t)model->scene.light_count);
    lp_write_c(source, "    .screen = {%" PRIu32 ", %d, {", screen->samples, screen->spare_bits);
    for (int level = 0; level < SP_SCREEN_LEVELS; level++) {
        lp_write_c(source, "%s%" PRId64 ",", level % 4 ? " " : "\n        ", screen->thresholds[level]);
    }
    lp_write_c(source, "}},\n};\n");
    source->bytes += EXPORT_BYTES;
}
