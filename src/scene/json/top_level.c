/* The top level of a scene file. */
#include <strings.h>

#include "scene/json/loader.h"
#include "scene/radiance/file.h"
#include "scene/views.h"
#include "scene/wrong_kind.h"

static const lp_field image_fields[] = {
    {"width", LP_KIND_INTEGER, .range = {1, LP_MAX_IMAGE_SIDE}, .fallback = 640, .about = "Pixels across."},
    {"height", LP_KIND_INTEGER, .range = {1, LP_MAX_IMAGE_SIDE}, .fallback = 360,
     .about = "Pixels from top to bottom."},
    {"white", LP_KIND_NUMBER, .range = {LP_TINY, LP_MAX_AMOUNT},
     .about = "The value, in cd/m² or lux, that a PNG shows as full white. Default: chosen from the picture."},
    {"tone_map", LP_KIND_WORD, .words = LP_WORDS([LP_TONE_MAP_CLIP] = "clip", [LP_TONE_MAP_FILMIC] = "filmic"),
     .about = "What a PNG does with bright values: clip them at white, or roll them off."},
    {"pixel_filter", LP_KIND_WORD, .words = LP_WORDS([LP_FILTER_BOX] = "box", [LP_FILTER_CENTER] = "center"),
     .about = "box averages over the pixel; center samples its middle, as a rasteriser does."},
    {0},
};

static const lp_field render_fields[] = {
    {"samples", LP_KIND_INTEGER, .range = {1, LP_MAX_SAMPLES}, .fallback = 64, .about = "For each pixel, on average."},
    {"seed", LP_KIND_INTEGER, .range = {0, UINT32_MAX}, .about = "Another seed gives independent noise."},
    {"bounces", LP_KIND_INTEGER, .range = {0, LP_MAX_BOUNCES}, .fallback = LP_UNLIMITED_BOUNCES,
     .hint = "for no limit, leave it out",
     .about = "Reflections before the last surface or the sensor. 0 is direct light. Default: no limit."},
    {0},
};

static const lp_field saturn_fields[] = {
    {"units_per_metre", LP_KIND_NUMBER, .range = {LP_TINY, LP_MAX_COORDINATE},
     .about = "Holds the port to a game's own scale and origin. Default: chosen for range; 1 with a jo_point."},
    {"max_edge", LP_KIND_NUMBER, .range = {LP_TINY, LP_MAX_COORDINATE},
     .about = "Metres. With --gouraud, polygons are cut until no edge is longer. Default: none is cut."},
    {"baked", LP_KIND_FACTORS_3, .range = {0, 31},
     .about = "With --gouraud, the whole steps of a corner without light: one number, or [r, g, b]."},
    {0},
};

static const lp_field scene_fields[] = {
    {"version", LP_KIND_INTEGER, .range = {1, 1}, .fallback = 1, .hint = "this program reads no other",
     .about = "Of the scene format."},
    {"$schema", .kind = LP_KIND_IGNORED, .about = "Tells an editor where this schema is. Lightproof ignores it."},
    {"up", LP_KIND_WORD, .words = LP_WORDS("y", "z", "-y"), .about = "The axis that points to the sky. East is +X."},
    {"handedness", LP_KIND_WORD, .words = LP_WORDS([false] = "right", [true] = "left"),
     .about = "Left for coordinates from Unity, Unreal or Dagor, which would otherwise be mirrored."},
    {"include", LP_KIND_TEXTS, .needs = "up",
     .about = "Radiance .rad files or glTF files, whose shapes, lights and materials join the scene."},
    {"camera", LP_KIND_OBJECT, .forms = lp_camera_forms,
     .about = "Without one, a camera frames all shapes and lights."},
    {"image", LP_KIND_OBJECT, .forms = LP_ONE_FORM(image_fields), .about = "The picture's size, and how it is shown."},
    {"render", LP_KIND_OBJECT, .forms = LP_ONE_FORM(render_fields), .about = "How much work is done."},
    {"saturn", LP_KIND_OBJECT, .forms = LP_ONE_FORM(saturn_fields),
     .about = "For the fixed-point port, and gouraud shading."},
    {"materials", LP_KIND_MAP, .forms = lp_material_forms, .about = "Each under the name that shapes call it by."},
    {"shapes", LP_KIND_LIST, .forms = lp_shape_forms, .about = "What light falls on."},
    {"lights", LP_KIND_LIST, .forms = lp_light_forms, .about = "Where light comes from."},
    {0},
};

const lp_form *const lp_scene_forms = LP_ONE_FORM(scene_fields);

static bool read_settings(lp_loader *loader, const lp_object *root) {
    lp_scene *scene = loader->scene;
    scene->up = (lp_vec3[]){{0, 1, 0}, {0, 0, 1}, {0, -1, 0}}[lp_get_word(root, "up")];
    scene->north = lp_vec3_cross(scene->up, (lp_vec3){lp_get_word(root, "handedness") ? -1 : 1, 0, 0});

    const lp_object render = lp_get_object(root, "render");
    scene->render.samples = lp_get_integer(&render, "samples");
    scene->render.bounces = lp_get_integer(&render, "bounces");
    scene->render.seed = (uint32_t)lp_get_number(&render, "seed");

    const lp_object image = lp_get_object(root, "image");
    scene->image.width = lp_get_integer(&image, "width");
    scene->image.has_width = lp_get(&image, "width") != NULL;
    scene->image.height = lp_get_integer(&image, "height");
    scene->image.white = lp_get_number(&image, "white");
    scene->image.tone_map = (lp_tone_map)lp_get_word(&image, "tone_map");
    scene->image.pixel_filter = (lp_pixel_filter)lp_get_word(&image, "pixel_filter");
    return lp_check_image_size(scene->image.width, scene->image.height, loader->error) || LP_FAIL_UNDER(&image, NULL);
}

static bool is_json_scene(const char *path) {
    return strcasecmp(lp_path_extension(path), ".rad") != 0 && !lp_is_gltf_file(path);
}

/* Radiance's files have many extensions. */
static bool is_not_gltf(const char *path) {
    return !lp_is_gltf_file(path);
}

/* Of one kind. A scene that is itself such a file includes just that. */
static bool read_includes(lp_loader *loader, const lp_object *root, bool (*is_of_kind)(const char *path),
                          bool (*read)(lp_loader *loader, const char *path)) {
    if (is_of_kind(root->document->path) && !is_json_scene(root->document->path)) {
        return read(loader, root->document->path);
    }
    const cJSON *include = lp_get(root, "include");
    const bool is_alone = cJSON_IsString(include);
    for (const cJSON *item = is_alone ? include : lp_get_items(root, "include"); item;
         item = is_alone ? NULL : item->next) {
        const char *path = lp_path_beside(&loader->scratch, root->document->path, item->valuestring, loader->error);
        if (!path || (is_of_kind(path) && !read(loader, path))) {
            lp_place_error(root->document, item);
            return false;
        }
    }
    return true;
}

/* A Radiance or glTF file has the settings of a scene that says only which way is up. */
static bool read_document(const char *path, lp_json *document, lp_error *error) {
    if (is_json_scene(path)) {
        static const lp_list_limit limits[] = {{"lights", LP_MAX_LIGHTS}, {"shapes", LP_MAX_SHAPES}, {0}};
        return lp_read_json(path, LP_MAX_SCENE_BYTES, limits, document, error);
    }
    *document = (lp_json){path, cJSON_Parse(lp_is_gltf_file(path) ? "{}" : "{\"up\": \"z\"}"), error};
    return document->root || LP_FAIL(error, "out of memory");
}

/* A jo_point comes from a game, whose numbers are already in its own units. */
static bool read_saturn(lp_scene *scene, const lp_object *root) {
    const lp_object saturn = lp_get_object(root, "saturn");
    scene->saturn.units_per_metre = lp_get_number(&saturn, "units_per_metre");
    for (size_t i = 0; i < scene->light_count && scene->saturn.units_per_metre == 0; i++) {
        scene->saturn.units_per_metre = scene->lights[i].type == LP_JO_POINT;
    }
    scene->saturn.max_edge = lp_get_number(&saturn, "max_edge");
    for (int i = 0; i < 3; i++) {
        const double steps = lp_vec3_at(lp_get_vector(&saturn, "baked"), i);
        if (steps < 0 || steps != floor(steps)) {
            return LP_FAIL_AT(&saturn, "baked", "must be whole gouraud steps from 0 to 31, not %.15g", steps);
        }
        scene->saturn.baked[i] = (int)steps;
    }
    return true;
}

static bool has_light(const lp_scene *scene) {
    bool lit = scene->light_count > 0;
    for (size_t i = 0; !lit && i < scene->shape_count; i++) {
        lit = scene->materials[scene->shapes[i].material].type == LP_EMISSIVE;
    }
    return lit;
}

bool lp_load_scene(const char *path, lp_scene *scene, lp_error *error) {
    *scene = (lp_scene){0};
    lp_loader loader = {.scene = scene, .error = error};
    lp_json document;
    lp_object root;
    /* Shapes come last, so that a slip elsewhere is found before a large mesh is read. */
    const bool loaded =
        read_document(path, &document, error) && lp_check_document(&document, lp_scene_forms, &root) &&
        lp_note_file(&loader, path) && read_settings(&loader, &root) && lp_read_camera(&loader, &root) &&
        read_includes(&loader, &root, is_not_gltf, lp_read_radiance_file) && lp_read_materials(&loader, &root) &&
        lp_read_lights(&loader, &root) && read_saturn(scene, &root) && lp_read_shapes(&loader, &root) &&
        read_includes(&loader, &root, lp_is_gltf_file, lp_read_gltf_scene);
    const bool takes_view = loaded && scene->view_count > 0 && !lp_get(&root, "camera");
    lp_release_loader(&loader);
    cJSON_Delete(document.root);
    if (takes_view) {
        lp_use_view(scene, scene->views);
    }
    if (loaded && !has_light(scene)) {
        lp_warn(error, "%s: no light shines and no shape is emissive, so all is dark%s", path,
                lp_is_gltf_file(path)
                    ? "; export it with its punctual lights, or \"include\" it in a JSON scene that has lights"
                    : "");
    }
    return loaded || lp_explain_wrong_kind(path, error);
}

void lp_release_scene(lp_scene *scene) {
    lp_release_arena(&scene->arena);
    *scene = (lp_scene){0};
}
