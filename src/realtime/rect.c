/* A rectangle as a game draws it: a closed form for the bare panel, times one blurred reading of its texture. */
#include "material/fresnel.h"
#include "realtime/atlas.h"
#include "realtime/ltc.h"
#include "realtime/stand_in.h"
#include "scene/realtime.h"
#include "scene/textures.h"

static const float BLUR_PER_REACH = 0.75F; /* as in the code that Heitz and Hill published */

typedef struct rect_state {
    lp_panel panel;
    lp_float3 luminance;     /* cd/m2 */
    float diffuse, specular; /* the user's factors */
    const lp_atlas *atlas;   /* null without a texture */
    int cell;
} rect_state;

/* The texture keeps its place on the whole panel. Doors narrow the blur to about what they leave, or it would bring
 * back the colours that they hide. */
static lp_rgb_lanes read_texture(const rect_state *rect, const lp_panel_view *view, const lp_catch_lanes *caught) {
    const lp_vec2_lanes uv = {0.5F + caught->point[0] * (1 / view->size[0]),
                              0.5F + caught->point[1] * (1 / view->size[1])};
    lp_floats blur = BLUR_PER_REACH * caught->reach;
    if (rect->panel.door_depth > 0) {
        const lp_floats open = (view->visible[0].high - view->visible[0].low) / view->size[0] *
                               ((view->visible[1].high - view->visible[1].low) / view->size[1]);
        blur = 1 / lp_sqrt(1 / (blur * blur) + 12 * (1 / open - 1)); /* a box's variance is 1/12 of its area */
    }
    return lp_read_atlas(rect->atlas, rect->cell, &uv, lp_select(caught->share > 0, blur, lp_spread(INFINITY)));
}

/* cd/m2: the mean over the lobe. */
static lp_rgb_lanes gather(const rect_state *rect, const lp_panel_view *view, const lp_frame_lanes *lobe,
                           lp_catch_lanes *caught) {
    lp_catch_panel(view, lobe, caught);
    const lp_rgb_lanes light = lp_scale(lp_spread3(rect->luminance), caught->share);
    return rect->atlas ? lp_multiply(light, read_texture(rect, view, caught)) : light;
}

/* What the coat reflects never reaches the base. That share is taken in the light's mean direction. */
static lp_rgb_lanes pass_coat(const lp_reflector *material, lp_rgb_lanes color, const lp_panel_view *view,
                              const lp_catch_lanes *caught, lp_vec3_lanes to_viewer) {
    const lp_vec3_lanes to_light = lp_normalize(
        (lp_vec3_lanes){caught->point[0] - view->position[0], caught->point[1] - view->position[1], -view->height});
    const lp_floats cosine = 0.5F * lp_length(lp_add(to_light, to_viewer));
    const lp_rgb_lanes reflected = lp_fresnel(material, color, lp_grazing_share(cosine));
    return lp_scale(lp_subtract(lp_spread3((lp_float3){1, 1, 1}), reflected), lp_spread(1 - material->glossy.metallic));
}

static void shade(const void *state, const lp_reflector *material, const lp_vec3_lanes *position,
                  const lp_shading_lanes *point, lp_rgb_lanes *luminance) {
    const rect_state *rect = state;
    const lp_panel_view view = lp_view_panel(&rect->panel, *position, point->normal);
    *luminance = (lp_rgb_lanes){0};
    if (!lp_any(lp_sees_panel(&view))) {
        return;
    }
    const bool is_glossy = material->material->type == LP_GLOSSY;
    lp_catch_lanes caught = {0};
    if (!is_glossy || material->glossy.metallic < 1) {
        *luminance = lp_multiply(gather(rect, &view, NULL, &caught), lp_scale(point->color, lp_spread(rect->diffuse)));
    }
    if (is_glossy) {
        const lp_vec3_lanes to_viewer = lp_into_frame(lp_spread_frame(&rect->panel.frame), point->to_viewer);
        const lp_rgb_lanes base = lp_multiply(*luminance, pass_coat(material, point->color, &view, &caught, to_viewer));
        lp_ggx_fit_lanes fit;
        lp_fit_ggx(material->glossy.alpha, &(lp_vec3_lanes){view.normal[0], view.normal[1], view.normal_z}, &to_viewer,
                   &fit);
        const lp_rgb_lanes mirrored =
            lp_multiply(gather(rect, &view, &fit.lobe, &caught), lp_fresnel(material, point->color, fit.grazing));
        *luminance = lp_add(base, lp_keep3(caught.share > 0, lp_scale(mirrored, fit.albedo * rect->specular)));
    }
}

static bool add_texture(lp_light_store *store, const lp_rect *rect, rect_state *state, lp_error *error) {
    state->atlas = store->atlas = store->atlas ? store->atlas : LP_NEW(&store->arena, lp_atlas, 1, error);
    return store->atlas && lp_enter_in_atlas(&store->arena, store->atlas, rect->texture, lp_texture_revision(rect),
                                             &state->cell, error);
}

bool lp_prepare_realtime_rect(lp_light_workshop *workshop, const lp_light *light, lp_shader *shader) {
    const lp_rect *rect = &light->rect;
    const lp_realtime wishes = lp_realtime_of(light);
    rect_state *state = LP_NEW(workshop->arena, rect_state, 1, workshop->error);
    if (!state) {
        return false;
    }
    *state = (rect_state){.panel = lp_place_panel(workshop->geometry, rect),
                          .luminance = lp_narrow_rgb(lp_rgb_scale(light->tint, rect->luminance)),
                          .diffuse = (float)wishes.diffuse,
                          .specular = (float)wishes.specular};
    *shader = (lp_shader){.shade = shade, .state = state};
    return !rect->texture || add_texture(workshop->store, rect, state, workshop->error) ||
           LP_FAIL_IN(workshop->error, "%s", light->name);
}
