/* A light's "realtime" key. */
#include "scene/realtime.h"

#include "scene/json/loader.h"

static const lp_field shadowed_fields[] = {
    {"shadows", LP_KIND_BOOLEAN, .fallback = true, .about = "Whether shapes block it."},
    {0},
};

static const lp_field unshadowed_fields[] = {
    {"shadows", LP_KIND_BOOLEAN, .about = "Whether shapes block it. All but the sky's shadows are hard."},
    {0},
};

static const lp_field omni_fields[] = {
    {"max_radius", LP_KIND_NUMBER, LP_ANY_LENGTH, .about = "Metres at which it has faded out. Default: it never does."},
    {"texture", .kind = LP_KIND_TEXT, .about = "A picture whose red channel takes the place of the baked profile."},
    {"map", LP_KIND_WORD, .words = LP_WORDS([LP_MAP_OCTAHEDRAL] = "octahedral", [LP_MAP_SPHERICAL] = "spherical"),
     .about = "How directions lie on the texture."},
    {"scale", LP_KIND_NUMBER, .range = {LP_LEAST_BAKE_SCALE, LP_MOST_BAKE_SCALE}, .fallback = 1,
     .about = "Enlarges the map about the light's direction."},
    {"rotation", LP_KIND_BOOLEAN, .about = "Turns the octahedral map by 45 degrees, so that the front half fills it."},
    {0},
};

static const lp_field bake_fields[] = {
    {"size", LP_KIND_INTEGER, .range = {LP_LEAST_BAKE_SIDE, LP_MOST_BAKE_SIDE}, .fallback = LP_DEFAULT_BAKE_SIDE,
     .about = "Texels along each side."},
    {"blur_radius", LP_KIND_NUMBER, .range = {0, LP_MOST_BLUR_RADIUS}, .fallback = LP_DEFAULT_BLUR_RADIUS,
     .about = "Degrees."},
    {"phi_min", LP_KIND_NUMBER, .range = {-360, 360}, .about = "Degrees round the direction, where the light starts."},
    {"phi_max", LP_KIND_NUMBER, .range = {-360, 360}, .fallback = 360, .about = "Degrees round it, where it ends."},
    {"theta_min", LP_KIND_NUMBER, .range = {0, 180}, .about = "Degrees from the direction, where the light starts."},
    {"theta_max", LP_KIND_NUMBER, .range = {0, 180}, .fallback = 180, .about = "Degrees from it, where it ends."},
    {"edge_fade", LP_KIND_NUMBER, .range = {LP_AUTOMATIC_FADE, 180}, .fallback = LP_AUTOMATIC_FADE,
     .about = "Degrees over which it fades past those limits. -1 is one texel."},
    {0},
};

static const lp_field rect_fields[] = {
    {"diffuse", LP_KIND_NUMBER, .range = {0, 1000}, .fallback = 1, .about = "Multiplies its diffuse light."},
    {"specular", LP_KIND_NUMBER, .range = {0, 1000}, .fallback = 1, .about = "Multiplies its highlights."},
    {0},
};

const lp_form lp_shadowed_realtime_forms[] = {{.tables = {shadowed_fields}}, {0}};
const lp_form lp_unshadowed_realtime_forms[] = {{.tables = {unshadowed_fields}}, {0}};
const lp_form lp_omni_realtime_forms[] = {{.tables = {unshadowed_fields, omni_fields, bake_fields}}, {0}};
const lp_form lp_rect_realtime_forms[] = {{.tables = {unshadowed_fields, rect_fields}}, {0}};

static lp_bake_options read_bake_options(const lp_object *object) {
    const int side = lp_get_integer(object, "size");
    return (lp_bake_options){.layout = {side, side, (lp_bake_map)lp_get_word(object, "map"),
                                        lp_get_number(object, "scale"), lp_get_boolean(object, "rotation")},
                             .blur_radius = lp_get_number(object, "blur_radius"),
                             .phi_min = lp_get_number(object, "phi_min"),
                             .phi_max = lp_get_number(object, "phi_max"),
                             .theta_min = lp_get_number(object, "theta_min"),
                             .theta_max = lp_get_number(object, "theta_max"),
                             .edge_fade = lp_get_number(object, "edge_fade")};
}

/* A key that would change nothing is more likely a mistake than meant. */
static bool check_use(const lp_object *object, const lp_omni *omni) {
    const bool is_custom = lp_get(object, "texture");
    for (const lp_field *field = bake_fields; field->name; field++) {
        if (lp_get(object, field->name) && (is_custom || !omni->profile)) {
            return LP_FAIL_AT(object, field->name, "is for baking the light's \"ies\" file, and %s",
                              is_custom ? "\"texture\" takes its place" : "it has none");
        }
    }
    return true;
}

static bool read_omni(lp_loader *loader, const lp_object *object, const lp_omni *omni, lp_realtime *realtime) {
    realtime->max_radius = lp_get_number(object, "max_radius");
    realtime->bake = read_bake_options(object);
    double peak;
    return check_use(object, omni) && lp_read_texture(loader, object, &realtime->texture, &peak) &&
           (lp_check_bake_options(NULL, &realtime->bake, loader->error) || LP_FAIL_UNDER(object, NULL));
}

bool lp_read_realtime(lp_loader *loader, const lp_object *light_object, lp_light *light) {
    const lp_object object = lp_get_object(light_object, "realtime");
    if (!object.json) {
        return true;
    }
    lp_realtime *realtime = LP_NEW(&loader->scene->arena, lp_realtime, 1, loader->error);
    if (realtime && lp_get(&object, "shadows")) {
        realtime->shadows = lp_get_boolean(&object, "shadows") ? LP_ALWAYS : LP_NEVER;
    }
    if (realtime && light->type == LP_RECT) {
        realtime->diffuse = lp_get_number(&object, "diffuse");
        realtime->specular = lp_get_number(&object, "specular");
    }
    light->realtime = realtime;
    return realtime && (light->type != LP_OMNI || read_omni(loader, &object, &light->omni, realtime));
}
