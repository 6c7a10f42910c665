/* A rectangle that emits from its front, perhaps through a texture and from behind four black doors. */
#include "image/texels.h"
#include "light/panel_sampling.h"

static const double COLORFUL_VARIANCE = 0.03; /* below which a control variate adds as much noise as it takes away */

typedef struct rect_state {
    lp_panel panel;
    lp_float3 luminance;               /* cd/m2 */
    const lp_texture_pyramid *pyramid; /* or null */
    bool is_sampled_by_area;
} rect_state;

LP_INLINE lp_panel_view view_from(const rect_state *rect, lp_vec3_lanes position, lp_vec3_lanes normal) {
    lp_panel_view view = lp_view_panel(&rect->panel, position, normal);
    view.pyramid = rect->pyramid;
    return view;
}

LP_INLINE lp_rgb_lanes luminance_at(const rect_state *rect, const lp_panel_view *view, const lp_floats point[2]) {
    lp_mask is_seen = lp_sees_panel(view);
    for (int axis = 0; axis < 2; axis++) {
        const lp_range_lanes visible = view->visible[axis];
        is_seen &= (visible.low <= point[axis]) & (point[axis] <= visible.high);
    }
    lp_rgb_lanes luminance = lp_spread3(rect->luminance);
    if (rect->pyramid) {
        const lp_vec2_lanes uv = {0.5F + point[0] * (1 / rect->panel.size[0]),
                                  0.5F + point[1] * (1 / rect->panel.size[1])};
        luminance = lp_multiply(luminance, lp_read_texels(rect->pyramid->image, uv));
    }
    return lp_keep3(is_seen, luminance);
}

/* Where a ray meets the panel's plane. Returns its distance. */
LP_INLINE lp_floats meet_plane(const rect_state *rect, const lp_panel_view *view, lp_vec3_lanes direction,
                               lp_floats point[2]) {
    const lp_vec3_lanes along = lp_into_frame(lp_spread_frame(&rect->panel.frame), direction);
    const lp_floats distance = view->height / -along.z;
    point[0] = view->position[0] + along.x * distance;
    point[1] = view->position[1] + along.y * distance;
    return distance;
}

LP_INLINE lp_floats per_steradian(lp_floats per_area, const lp_panel_view *view, lp_floats distance) {
    return per_area * distance * distance * (distance / view->height);
}

static void sample(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                   lp_arrival_lanes *arrival) {
    const rect_state *rect = state;
    const lp_panel_view view = view_from(rect, receiver->position, receiver->normal);
    lp_floats point[2] = {(random->x - 0.5F) * rect->panel.size[0], (random->y - 0.5F) * rect->panel.size[1]};
    lp_floats per_area = lp_spread(1 / (rect->panel.size[0] * rect->panel.size[1]));
    if (!rect->is_sampled_by_area) {
        per_area = lp_any(lp_sees_panel(&view)) ? lp_sample_panel(&view, random, point) : lp_spread(0);
    }
    const lp_vec3_lanes offset = {point[0] - view.position[0], point[1] - view.position[1], -view.height};
    lp_aim_at(arrival, lp_from_frame(lp_spread_frame(&rect->panel.frame), offset));
    arrival->normal = lp_spread3(rect->panel.frame.z);
    arrival->density = per_steradian(per_area, &view, arrival->distance);
    arrival->amount = lp_keep3(arrival->density > 0, lp_scale(luminance_at(rect, &view, point), 1 / arrival->density));
}

static lp_mask look(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival) {
    const rect_state *rect = state;
    const lp_panel_view view = view_from(rect, *origin, arrival->direction);
    lp_floats point[2];
    arrival->distance = meet_plane(rect, &view, arrival->direction, point);
    arrival->normal = lp_spread3(rect->panel.frame.z);
    arrival->amount = luminance_at(rect, &view, point);
    return (view.height > 0) & (arrival->distance > 0) & (lp_abs(point[0]) <= rect->panel.size[0] / 2) &
           (lp_abs(point[1]) <= rect->panel.size[1] / 2);
}

static lp_floats density(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen) {
    const rect_state *rect = state;
    const lp_panel_view view = view_from(rect, receiver->position, receiver->normal);
    lp_floats point[2];
    meet_plane(rect, &view, seen->direction, point);
    const lp_floats per_area = rect->is_sampled_by_area ? lp_spread(1 / (rect->panel.size[0] * rect->panel.size[1]))
                                                        : lp_panel_density(&view, point);
    return per_steradian(per_area, &view, seen->distance);
}

static lp_rgb_lanes correct(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *sampled) {
    const rect_state *rect = state;
    const lp_panel_view view = view_from(rect, receiver->position, receiver->normal);
    lp_floats point[2];
    meet_plane(rect, &view, sampled->direction, point);
    lp_floats term;
    const lp_rgb_lanes whole = lp_multiply(lp_simplify_panel(&view, point, &term), lp_spread3(rect->luminance));
    const lp_floats weight = lp_keep(sampled->density > 0, per_steradian(term, &view, sampled->distance));
    return lp_keep3(view.height > 0, lp_add_scaled(whole, sampled->amount, -weight));
}

static bool add_steadier(lp_light_workshop *workshop, const rect_state *rect, lp_emitter *emitter) {
    static const double PLACES[LP_PROBE_COUNT][2] = {{-0.3, -0.1}, {0.1, 0.3}, {0.3, -0.3}};
    lp_steadier *steadier = LP_NEW(workshop->arena, lp_steadier, 1, workshop->error);
    for (int i = 0; steadier && i < LP_PROBE_COUNT; i++) {
        const lp_vec3 across = lp_vec3_add_scaled(lp_widen(rect->panel.position), lp_widen(rect->panel.frame.x),
                                                  PLACES[i][0] * rect->panel.size[0]);
        steadier->probes[i] =
            lp_narrow(lp_vec3_add_scaled(across, lp_widen(rect->panel.frame.y), PLACES[i][1] * rect->panel.size[1]));
        steadier->correct = correct;
    }
    return (emitter->steadier = steadier) != NULL;
}

static bool find_outline(const void *state, lp_float3 point, lp_outline *outline) {
    const rect_state *rect = state;
    const lp_panel_view view = view_from(rect, lp_spread3(point), lp_spread3(rect->panel.frame.z));
    const lp_frame frame = {lp_widen(rect->panel.frame.x), lp_widen(rect->panel.frame.y),
                            lp_widen(rect->panel.frame.z)};
    outline->luminance = lp_first_color(lp_spread3(rect->luminance));
    outline->axis = lp_vec3_scale(frame.z, -1);
    outline->near_depth = outline->far_depth = view.height[0];
    outline->polygon.count = lp_sees_panel(&view)[0] ? 4 : 0;
    const bool is_left_handed = lp_frame_determinant(&frame) < 0;
    for (int i = 0; i < 4; i++) {
        const double x = (i < 2) != is_left_handed ? view.visible[0].low[0] : view.visible[0].high[0];
        const double y = i == 0 || i == 3 ? view.visible[1].low[0] : view.visible[1].high[0];
        outline->polygon.corners[i] =
            lp_frame_apply(&frame, (lp_vec3){x - view.position[0][0], y - view.position[1][0], -view.height[0]});
    }
    outline->texture = rect->pyramid ? rect->pyramid->image : NULL;
    for (int i = 0; i < 3; i++) {
        const double x = (i == 0 ? -0.5 : 0.5) * rect->panel.size[0];
        const double y = (i == 2 ? -0.5 : 0.5) * rect->panel.size[1];
        outline->texture_corners[i] =
            lp_frame_apply(&frame, (lp_vec3){x - view.position[0][0], y - view.position[1][0], -view.height[0]});
    }
    return true;
}

bool lp_prepare_rect(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter) {
    static const lp_light_model even = {sample, look, density, find_outline};
    static const lp_light_model textured = {sample, look, density, find_outline};
    const lp_rect *rect = &light->rect;
    const lp_rgb luminance = lp_rgb_scale(light->tint, rect->luminance);
    const rect_state state = {.panel = lp_place_panel(workshop->geometry, rect),
                              .luminance = lp_narrow_rgb(luminance),
                              .pyramid = rect->texture ? lp_prepare_pyramid(workshop, rect) : NULL,
                              .is_sampled_by_area = workshop->is_plain};
    const lp_rgb mean = state.pyramid ? lp_rgb_multiply(luminance, state.pyramid->mean) : luminance;
    emitter->model = rect->texture ? &textured : &even;
    emitter->extent =
        (lp_emitter_extent){.center = state.panel.position,
                            .radius = hypotf(state.panel.size[0], state.panel.size[1]) / 2,
                            .axis = state.panel.frame.z,
                            .fade = LP_PI_F / 2,
                            .intensity = (float)(lp_strength(mean) * state.panel.size[0] * state.panel.size[1])};
    const bool is_colorful = state.pyramid && !workshop->is_plain && state.pyramid->color_variance > COLORFUL_VARIANCE;
    return (state.pyramid || !rect->texture) && (!is_colorful || add_steadier(workshop, &state, emitter)) &&
           lp_keep_state(workshop, &state, sizeof state, emitter);
}
