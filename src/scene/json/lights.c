/* Lights of every type. */
#include "scene/blackbody.h"
#include "scene/json/iso_time.h"
#include "scene/json/loader.h"
#include "scene/sun_position.h"
#include "scene/textures.h"

// clang-format off
#define REALTIME_FIELD(kind) {"realtime", LP_KIND_OBJECT, .forms = lp_##kind##_realtime_forms, \
                              .about = "How --backend realtime draws it."}
// clang-format on

static const lp_field light_fields[] = {
    {"name", .kind = LP_KIND_TEXT, .about = "For messages and reports."},
    {"enabled", LP_KIND_BOOLEAN, .fallback = true, .about = "A disabled light is checked, then left out."},
    {"shadows", LP_KIND_BOOLEAN, .fallback = true, .about = "Whether shapes block it."},
    {"visible", LP_KIND_BOOLEAN, .fallback = true, .about = "Whether the camera sees it."},
    {"scale", LP_KIND_NUMBER, LP_ANY_AMOUNT, .fallback = 1, .about = "Multiplies the amount of light."},
    {0},
};

static const lp_field tint_fields[] = {
    LP_COLOR_FIELD,
    {"temperature", LP_KIND_NUMBER, .range = {LP_MIN_KELVIN, LP_MAX_KELVIN},
     .about = "Kelvin. Multiplies by a blackbody's colour, at a luminance of 1."},
    {0},
};

static const lp_field sun_fields[] = {
    {"illuminance", LP_KIND_NUMBER, LP_ANY_AMOUNT, .presence = LP_REQUIRED, .about = "Lux on a surface that faces it."},
    {"angular_diameter", LP_KIND_NUMBER, .range = {LP_TINY, 180}, .or_zero = true, .fallback = 0.53,
     .about = "Degrees. 0 gives hard shadows."},
    {"to_sun", LP_KIND_DIRECTION, LP_ANY_COORDINATE, .presence = LP_ONE_OF, .about = "The direction towards it."},
    {"azimuth", LP_KIND_NUMBER, .range = {-360, 360}, .presence = LP_ONE_OF, .needs = "elevation",
     .about = "Degrees clockwise from north."},
    {"elevation", LP_KIND_NUMBER, .range = {-90, 90}, .needs = "azimuth", .about = "Degrees above the horizon."},
    {"time", LP_KIND_TEXT, .presence = LP_ONE_OF, .needs = "latitude",
     .about = "ISO 8601 with an offset, such as 2024-06-21T12:00:00+02:00."},
    {"latitude", LP_KIND_NUMBER, .range = {-90, 90}, .needs = "longitude", .hint = "south is negative",
     .about = "Degrees north."},
    {"longitude", LP_KIND_NUMBER, .range = {-180, 180}, .needs = "time", .hint = "west is negative",
     .about = "Degrees east."},
    REALTIME_FIELD(shadowed),
    {0},
};

static const lp_field sky_fields[] = {
    {"luminance", LP_KIND_NUMBER, LP_ANY_AMOUNT, .presence = LP_REQUIRED, .about = "cd/m² at the zenith."},
    {"distribution", LP_KIND_WORD, .words = LP_WORDS([false] = "uniform", [true] = "overcast"),
     .about = "An overcast sky is a third as bright at the horizon."},
    REALTIME_FIELD(unshadowed),
    {0},
};

static const lp_field omni_fields[] = {
    {"position", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .presence = LP_REQUIRED, .about = "Metres."},
    {"intensity", LP_KIND_NUMBER, LP_ANY_AMOUNT, .presence = LP_AT_MOST_ONE_OF,
     .about = "Candela at the peak. Default: the ies file's own."},
    {"flux", LP_KIND_NUMBER, LP_ANY_AMOUNT, .presence = LP_AT_MOST_ONE_OF,
     .about = "The lumens that leave the light. Default: the ies file's own."},
    {"radius", LP_KIND_NUMBER, LP_ANY_LENGTH, .or_zero = true,
     .about = "Metres. Above 0, it is a sphere of even luminance."},
    {"ies", .kind = LP_KIND_TEXT, .about = "An LM-63 or EULUMDAT file."},
    {"direction", LP_KIND_DIRECTION, .range = LP_ANY_COORDINATE,
     .about = "The cone's axis, and the profile's γ = 0. Default: down."},
    {"c0", LP_KIND_DIRECTION, .range = LP_ANY_COORDINATE, .about = "The profile's C = 0 half-plane. Default: east."},
    REALTIME_FIELD(omni),
    {0},
};

static const lp_field cone_fields[] = {
    {"inner_angle", LP_KIND_NUMBER, .range = {0, 180},
     .about = "Degrees from the axis to where the light starts to fade."},
    {"outer_angle", LP_KIND_NUMBER, .range = {LP_TINY, 180}, .fallback = 45, .hint = "it is measured from the axis",
     .about = "Degrees from the axis to where it ends."},
    {0},
};

static const lp_field door_fields[] = {
    {"length", LP_KIND_NUMBER, LP_ANY_LENGTH, .or_zero = true, .presence = LP_REQUIRED,
     .about = "Metres along each flap."},
    {"angle_from_normal", LP_KIND_NUMBER, .range = {0, 90}, .presence = LP_ONE_OF,
     .about = "Degrees: 0 is a tube and 90 is open, as in Unreal and HDRP."},
    {"angle_from_panel", LP_KIND_NUMBER, .range = {0, 90}, .presence = LP_ONE_OF,
     .about = "Degrees: 0 is open and 90 is a tube."},
    {"angle", LP_KIND_REFUSED,
     .hint = "engines disagree on what this means; write \"angle_from_normal\" (0 is a tube and 90 is open, as in "
             "Unreal and HDRP) or \"angle_from_panel\" (0 is open and 90 is a tube)"},
    {0},
};

static const lp_field rect_fields[] = {
    {"position", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .presence = LP_REQUIRED, .about = "The centre, in metres."},
    {"direction", LP_KIND_DIRECTION, .range = LP_ANY_COORDINATE, .about = "The side that emits. Default: down."},
    {"up", LP_KIND_DIRECTION, .range = LP_ANY_COORDINATE,
     .about = "Along height. Default: the scene's up, or north on a level panel."},
    {"width", LP_KIND_NUMBER, LP_ANY_LENGTH, .presence = LP_REQUIRED, .about = "Metres."},
    {"height", LP_KIND_NUMBER, LP_ANY_LENGTH, .presence = LP_REQUIRED, .about = "Metres."},
    {"luminance", LP_KIND_NUMBER, LP_ANY_AMOUNT, .presence = LP_REQUIRED, .about = "cd/m², on one side."},
    {"texture", .kind = LP_KIND_TEXT,
     .about = "A picture whose texels multiply luminance. It reads correctly from the lit side. A name such as "
              "screen_####.png is a numbered sequence."},
    {"barn_door", LP_KIND_OBJECT, .forms = LP_ONE_FORM(door_fields), .about = "Four black flaps with joined corners."},
    REALTIME_FIELD(rect),
    {0},
};

static const lp_field jo_spot_fields[] = {
    {"direction", LP_KIND_DIRECTION, .range = LP_ANY_COORDINATE, .about = "The cone's axis. Default: down."},
    {"cone_angle", LP_KIND_NUMBER, .range = {LP_TINY, 360}, .presence = LP_REQUIRED,
     .about = "The full angle, in degrees."},
    {0},
};

static const lp_field jo_point_fields[] = {
    {"position", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .presence = LP_REQUIRED, .about = "In the scene's units."},
    {"rgb", LP_KIND_INTEGERS, .range = {0, 255}, .fallback = 255, .about = "Red, green and blue."},
    {"radius", LP_KIND_NUMBER, LP_ANY_LENGTH, .presence = LP_REQUIRED,
     .about = "The distance, in the scene's units, at which the light has halved. It ends at 4 times that."},
    {"strength", LP_KIND_INTEGER, .range = {0, 65535}, .fallback = 256,
     .about = "Sixteenths of a gouraud step, at the light."},
    {"intensity", LP_KIND_INTEGER, .range = {0, 256}, .fallback = 256, .about = "A dimmer, in 256ths."},
    {"spot", LP_KIND_OBJECT, .forms = LP_ONE_FORM(jo_spot_fields), .about = "Limits it to a cone."},
    REALTIME_FIELD(shadowed),
    {0},
};

enum {
    SUN,
    SKY,
    OMNI,
    SPOT,
    RECT,
    JO_POINT
};

const lp_form lp_light_forms[] = {
    [SUN] = {"sun", .tables = {sun_fields, tint_fields, light_fields},
             .about = "A distant disc, placed by a direction, a compass, or a time and place."},
    [SKY] = {"sky", .tables = {sky_fields, tint_fields, light_fields}, .about = "All that is above the horizon."},
    [OMNI] = {"omni", .tables = {omni_fields, tint_fields, light_fields},
              .about = "A point or a sphere, perhaps with a photometric profile."},
    [SPOT] = {"spot", .tables = {omni_fields, cone_fields, tint_fields, light_fields},
              .about = "An omni light within a cone, with glTF's falloff."},
    [RECT] = {"rect", .tables = {rect_fields, tint_fields, light_fields},
              .about = "A panel, perhaps with a texture and barn doors."},
    [JO_POINT] = {"jo_point", .tables = {jo_point_fields, light_fields},
                  .about = "Jo Engine's point light for the Sega Saturn."},
    {0},
};

static lp_vec3 read_aim(const lp_scene *scene, const lp_object *object) {
    return lp_get_direction(object, "direction", lp_vec3_scale(scene->up, -1));
}

static bool check_scaled_amount(const lp_object *object, double amount) {
    return lp_check_amount(object, amount * lp_greater(1, lp_get_number(object, "scale")));
}

static bool read_sun(lp_loader *loader, const lp_object *object, lp_sun *sun) {
    lp_sun_angles angles = {lp_get_number(object, "azimuth"), lp_get_number(object, "elevation")};
    const char *time = lp_get_text(object, "time");
    double days;
    if (time && !(lp_parse_iso_time(time, &days, loader->error) &&
                  lp_locate_sun(days, lp_get_number(object, "latitude"), lp_get_number(object, "longitude"), &angles,
                                loader->error))) {
        return LP_FAIL_UNDER(object, "time");
    }
    *sun = (lp_sun){.to_sun = lp_get_direction(object, "to_sun",
                                               lp_compass_direction(loader->scene, angles.azimuth, angles.elevation)),
                    .illuminance = lp_get_number(object, "illuminance"),
                    .half_angle = lp_radians(lp_get_number(object, "angular_diameter") / 2)};
    return check_scaled_amount(object, sun->illuminance);
}

static bool read_sky(const lp_scene *scene, const lp_object *object, lp_sky *sky) {
    *sky = (lp_sky){lp_get_number(object, "luminance"), lp_get_word(object, "distribution"), .zenith = scene->up};
    return check_scaled_amount(object, sky->luminance);
}

static bool read_profile(lp_loader *loader, const lp_object *object, lp_omni *omni) {
    const char *new_path;
    lp_profile *profile = lp_look_up_file(loader, object, "ies", LP_NAME_PROFILE, sizeof *profile, &new_path);
    omni->profile = profile;
    return (profile && (!new_path || lp_read_profile(&loader->scene->arena, new_path, profile, loader->error))) ||
           LP_FAIL_UNDER(object, "ies");
}

static bool read_profile_frame(const lp_scene *scene, const lp_object *object, lp_frame *frame) {
    frame->z = lp_vec3_scale(read_aim(scene, object), -1);
    const lp_vec3 other_level_axis = lp_other_level_axis(scene);
    frame->x = fabs(lp_vec3_dot(frame->z, other_level_axis)) < fabs(frame->z.x) ? other_level_axis : (lp_vec3){1, 0, 0};
    const bool read = lp_read_across(object, "c0", frame->z, &frame->x);
    frame->y = lp_seen_cross(scene, frame->z, frame->x);
    return read;
}

static bool read_cone(const lp_object *object, lp_omni *omni) {
    const double inner = lp_get_number(object, "inner_angle");
    const double outer = lp_get_number(object, "outer_angle");
    omni->inner_angle = lp_radians(inner);
    omni->outer_angle = lp_radians(outer);
    if (inner > outer) {
        return LP_FAIL_AT(object, "inner_angle", "must be at most \"outer_angle\", which is %g, not %g", outer, inner);
    }
    /* A narrow cone turns a modest flux into a great intensity. */
    return !omni->amount_is_flux ||
           check_scaled_amount(object, omni->amount / (2 * LP_PI * lp_versine(omni->outer_angle)));
}

static bool read_omni(lp_loader *loader, const lp_object *object, lp_omni *omni) {
    *omni = (lp_omni){.position = lp_get_vector(object, "position"),
                      .radius = lp_get_number(object, "radius"),
                      .amount_is_flux = lp_get(object, "flux") != NULL,
                      .is_spot = object->type == SPOT};
    if (lp_get(object, "ies") && !read_profile(loader, object, omni)) {
        return false;
    }
    const cJSON *amount = lp_get(object, omni->amount_is_flux ? "flux" : "intensity");
    if (!amount && !omni->profile) {
        return LP_FAIL_AT(object, NULL, "needs \"intensity\" in candela, \"flux\" in lumens, or an \"ies\" file");
    }
    omni->amount = amount ? amount->valuedouble : omni->profile->peak;
    return check_scaled_amount(object, omni->amount) && read_profile_frame(loader->scene, object, &omni->frame) &&
           (!omni->is_spot || read_cone(object, omni));
}

static bool read_rect(lp_loader *loader, const lp_object *object, lp_rect *rect) {
    *rect = (lp_rect){.position = lp_get_vector(object, "position"),
                      .width = lp_get_number(object, "width"),
                      .height = lp_get_number(object, "height"),
                      .luminance = lp_get_number(object, "luminance")};
    const lp_object door = lp_get_object(object, "barn_door");
    const double angle = lp_get(&door, "angle_from_normal") ? lp_get_number(&door, "angle_from_normal")
                                                            : 90 - lp_get_number(&door, "angle_from_panel");
    if (angle < 90) {
        rect->door_depth = lp_get_number(&door, "length") * lp_cosine_of_degrees(angle);
        rect->door_flare = lp_get_number(&door, "length") * lp_sine_of_degrees(angle);
    }
    double peak;
    return lp_read_frame(loader->scene, object, read_aim(loader->scene, object), &rect->frame) &&
           lp_read_rect_texture(loader, object, rect, &peak) && check_scaled_amount(object, rect->luminance * peak);
}

static bool read_jo_point(const lp_scene *scene, const lp_object *object, lp_jo_point *point) {
    const lp_object spot = lp_get_object(object, "spot");
    const lp_rgb rgb = lp_get_color(object, "rgb");
    *point = (lp_jo_point){.position = lp_get_vector(object, "position"),
                           .rgb = {(int)rgb.r, (int)rgb.g, (int)rgb.b},
                           .radius = lp_get_number(object, "radius"),
                           .strength = lp_get_integer(object, "strength"),
                           .intensity = lp_get_integer(object, "intensity"),
                           .is_spot = spot.json != NULL,
                           .direction = read_aim(scene, &spot),
                           .half_angle = lp_radians(lp_get_number(&spot, "cone_angle") / 2)};
    return check_scaled_amount(object, point->strength);
}

static lp_rgb read_tint(const lp_object *object) {
    lp_rgb tint = object->type == JO_POINT ? (lp_rgb){1, 1, 1} : lp_get_color(object, "color");
    if (lp_get(object, "temperature")) {
        tint = lp_rgb_multiply(tint, lp_blackbody_color(lp_get_number(object, "temperature")));
    }
    return lp_rgb_scale(tint, lp_get_number(object, "scale"));
}

static bool read_light(lp_loader *loader, const lp_object *object, size_t index, lp_light *light) {
    lp_arena *arena = &loader->scene->arena;
    const char *name = lp_get_text(object, "name");
    *light = (lp_light){.name = name ? lp_format(arena, loader->error, "%s", name)
                                     : lp_format(arena, loader->error, "lights[%zu]", index),
                        .tint = read_tint(object),
                        .shadows = lp_get_boolean(object, "shadows"),
                        .visible = lp_get_boolean(object, "visible")};
    if (!light->name) {
        return false;
    }
    switch (object->type) {
    case SUN:
        light->type = LP_SUN;
        return read_sun(loader, object, &light->sun);
    case SKY:
        light->type = LP_SKY;
        return read_sky(loader->scene, object, &light->sky);
    case RECT:
        light->type = LP_RECT;
        return read_rect(loader, object, &light->rect);
    case JO_POINT:
        light->type = LP_JO_POINT;
        return read_jo_point(loader->scene, object, &light->jo_point);
    default:
        light->type = LP_OMNI;
        return read_omni(loader, object, &light->omni);
    }
}

/* Only a sun that is placed by the clock sets: one that is aimed from below is meant to be. */
static bool has_set(lp_loader *loader, const lp_object *object, size_t index, const lp_light *light) {
    const double height = lp_get(object, "time") ? lp_vec3_dot(light->sun.to_sun, loader->scene->up) : 0;
    if (height < 0) {
        lp_warn(loader->error, "%s: lights[%zu].time: the sun is %.3g degrees below the horizon, so it gives no light",
                object->document->path, index, lp_degrees(asin(-height)));
    }
    return height < 0;
}

bool lp_read_lights(lp_loader *loader, const lp_object *root) {
    size_t index = 0;
    for (const cJSON *item = lp_get_items(root, "lights"); item; item = item->next, index++) {
        const lp_object object = lp_match_form(root->document, item, lp_light_forms);
        lp_light light;
        if (!read_light(loader, &object, index, &light) || !lp_read_realtime(loader, &object, &light)) {
            return false;
        }
        if (lp_get_boolean(&object, "enabled") && !has_set(loader, &object, index, &light) &&
            !lp_add_light(loader, &light)) {
            return LP_FAIL_UNDER(&object, NULL);
        }
    }
    return lp_start_sequences(loader->scene, loader->error) || LP_FAIL_UNDER(root, "lights");
}
