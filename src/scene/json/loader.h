/* What the parts of the JSON reader share. Nothing outside this folder needs it. */
#pragma once

#include "scene/bounds.h"
#include "scene/compass.h"
#include "scene/json/form.h"
#include "scene/mesh/file.h"

enum {
    LP_MAX_SCENE_BYTES = 128 << 20
};

/* Ranges that many tables use. */
// clang-format off
#define LP_ANY_COORDINATE {-LP_MAX_COORDINATE, LP_MAX_COORDINATE}
#define LP_ANY_LENGTH {LP_TINY, LP_MAX_COORDINATE}
#define LP_ANY_AMOUNT {0, LP_MAX_AMOUNT}
#define LP_COLOR_FIELD {"color", LP_KIND_TRIPLE, .range = {0, 1}, .fallback = 1, \
                        .hint = "colours are linear fractions, not bytes of 0..255", \
                        .about = "Red, green and blue, in linear Rec. 709. It multiplies the light."}
// clang-format on

/* top_level.c */

extern const lp_form *const lp_scene_forms;

/* materials.c */

/* lp_look_up for the file that a key names. `new_path` is null unless the caller has yet to read it. */
void *lp_look_up_file(lp_loader *loader, const lp_object *object, const char *key, lp_name_kind kind, size_t size,
                      const char **new_path);

extern const lp_form lp_material_forms[];
bool lp_read_materials(lp_loader *loader, const lp_object *root);

/* The index of the material that a shape names, or of the default one. */
bool lp_find_material(lp_loader *loader, const lp_object *shape, size_t *index);

/* The object's "texture" and its highest value; without one, null and 1. */
bool lp_read_texture(lp_loader *loader, const lp_object *object, const lp_image **texture, double *peak);

/* The same for a rectangle, whose texture may be a numbered sequence. */
bool lp_read_rect_texture(lp_loader *loader, const lp_object *object, lp_rect *rect, double *peak);

/* Refuses light that, with all that multiplies it, is past the limit. */
bool lp_check_amount(const lp_object *object, double amount);

/* shapes.c */

extern const lp_form lp_shape_forms[];
bool lp_read_shapes(lp_loader *loader, const lp_object *root);

/* faces.c: the meshes of shapes that are typed in, with UVs if `is_textured`. */

bool lp_read_polygon(lp_loader *loader, const lp_object *object, bool is_textured, lp_mesh *mesh);
bool lp_read_box(lp_loader *loader, const lp_object *object, bool is_textured, lp_mesh *mesh);

/* lights.c */

extern const lp_form lp_light_forms[];
bool lp_read_lights(lp_loader *loader, const lp_object *root);

/* realtime.c */

extern const lp_form lp_shadowed_realtime_forms[], lp_unshadowed_realtime_forms[], lp_omni_realtime_forms[],
    lp_rect_realtime_forms[];
bool lp_read_realtime(lp_loader *loader, const lp_object *light_object, lp_light *light);

/* camera.c */

extern const lp_form lp_camera_forms[];
bool lp_read_camera(lp_loader *loader, const lp_object *root);

/* directions.c */

/* The unit vector at right angles to `axis` that leans to the key's direction, or by default to `across`. */
bool lp_read_across(const lp_object *object, const char *key, lp_vec3 axis, lp_vec3 *across);

/* lp_standing_frame, unless the object has its own "up". */
bool lp_read_frame(const lp_scene *scene, const lp_object *object, lp_vec3 z, lp_frame *frame);
