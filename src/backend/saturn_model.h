/* A scene converted for the fixed-point port: what the parts of the conversion share. */
#pragma once

#include "render/world.h"
#include "saturn_port/render.h"

/* The conversions that can saturate. */
typedef enum lp_saturn_input {
    LP_SATURN_POSITION,
    LP_SATURN_LENGTH,
    LP_SATURN_TEXTURE_COORDINATE,
    LP_SATURN_INPUT_COUNT
} lp_saturn_input;

typedef struct lp_saturn_texture {
    const lp_image *source;
    double peak; /* what a texel of 1 stands for */
    sp_texture held;
} lp_saturn_texture;

typedef struct lp_saturn_light {
    size_t number;    /* in the scene */
    lp_rgb held_gain; /* its colour and strength as the port holds them, over the true ones */
} lp_saturn_light;

typedef struct lp_saturn_model {
    lp_world *world;
    lp_vec3 origin; /* m, in the scene */
    double steps_per_metre;
    double extent;           /* steps across all that the scene holds */
    double steps_per_lux;    /* of an sp_amount */
    int lobe_bits;           /* the most by which any lobe amplifies */
    lp_saturn_light *lights; /* in the port's order */
    size_t texture_count;
    lp_saturn_texture *textures;
    uint64_t saturations[LP_SATURN_INPUT_COUNT];
    sp_scene scene;
} lp_saturn_model;

/* saturn_numbers.c: to the nearest step. */

sp_unit lp_saturn_unit(double value);
sp_direction lp_saturn_direction(lp_vec3 direction);
sp_frame lp_saturn_frame(lp_frame frame);
sp_rgb lp_saturn_color(lp_rgb color);
sp_fine lp_saturn_versine(double radians);

/* These three stop at the ends of 32 bits and count nothing: the port counts each ray that starts outside the world. */
sp_vector lp_saturn_vector(lp_vec3 vector, double steps);
sp_point lp_saturn_ray_origin(const lp_saturn_model *model, lp_vec3 position);
bool lp_saturn_holds(const lp_saturn_model *model, lp_vec3 position);

/* The rest count what does not fit. A length is kept from `least` to `most` steps, and only the second counts. */
sp_point lp_saturn_point(lp_saturn_model *model, lp_vec3 position);
sp_fixed lp_saturn_length(lp_saturn_model *model, double metres, sp_fixed least, sp_fixed most);
sp_pair lp_saturn_uv(lp_saturn_model *model, double u, double v);

/* From a point to the nearest edge of the world. */
sp_fixed lp_saturn_room_around(sp_point point);

static inline lp_vec3 lp_saturn_widen(sp_vector a) {
    return (lp_vec3){a.x, a.y, a.z};
}

/* saturn.c: the model that fits the scene, from the back end's state. */
lp_saturn_model *lp_saturn_model_of(void *state);

/* saturn_model.c */

/* `coarseness` multiplies a chosen step, for sensors that lie far out. All memory is from the world's arena. */
bool lp_make_saturn_model(lp_world *world, double coarseness, lp_saturn_model *model, lp_error *error);

/* saturn_materials.c */

bool lp_convert_saturn_materials(lp_saturn_model *model, lp_error *error);

/* Converts each image once; null without memory. */
const lp_saturn_texture *lp_convert_saturn_texture(lp_saturn_model *model, const lp_image *image, lp_error *error);

/* saturn_radiance.c. Both fail, with the reason, for what the port cannot hold. */

/* For a material of the LP_RADIANCE type, by its index. */
bool lp_convert_saturn_lobe(lp_saturn_model *model, size_t index, sp_material *held, lp_error *error);

/* For a light from a Radiance file. */
bool lp_check_saturn_source(const lp_scene *scene, const lp_light *light, lp_error *error);

/* saturn_geometry.c, saturn_lights.c and saturn_rounding.c */

bool lp_convert_saturn_geometry(lp_saturn_model *model, lp_error *error);
bool lp_convert_saturn_lights(lp_saturn_model *model, lp_error *error);
bool lp_round_saturn_scene(const lp_saturn_model *model, lp_scene *rounded, lp_error *error);
