/* A rectangle behind four black doors, and the part of it that a point sees. */
#pragma once

#include "trace/geometry.h"

typedef struct lp_panel {
    lp_float3 position;
    lp_float_frame frame; /* x right, y up, z the emitting side */
    float size[2];
    float door_depth; /* along z; 0 without doors */
    float door_flare; /* by which their mouth overhangs the panel */
} lp_panel;

typedef struct lp_range_lanes {
    lp_floats low, high;
} lp_range_lanes;

/* A receiver in front of the panel, in the panel's frame. Arrays of two are for x and y. */
typedef struct lp_panel_view {
    const struct lp_texture_pyramid *pyramid; /* to sample by; or null */
    float size[2];                            /* the panel is centred on the origin */
    lp_floats position[2], height;
    lp_floats normal[2], normal_z;
    lp_range_lanes visible[2]; /* the part that the doors leave */
} lp_panel_view;

static inline lp_panel lp_place_panel(const lp_geometry *geometry, const lp_rect *rect) {
    const double scale = geometry->units_per_metre;
    return (lp_panel){.position = lp_narrow(lp_world_point(geometry, rect->position)),
                      .frame = lp_narrow_frame(rect->frame),
                      .size = {(float)(rect->width * scale), (float)(rect->height * scale)},
                      .door_depth = (float)(rect->door_depth * scale),
                      .door_flare = (float)(rect->door_flare * scale)};
}

/* Joined doors form a convex hood, so from beyond its mouth a point sees the mouth's shadow on the panel, from inside
 * it the whole panel, and from beside it nothing. */
LP_INLINE lp_range_lanes lp_visible_range(const lp_panel *panel, float half_size, lp_floats position,
                                          lp_floats height) {
    const lp_floats edge = lp_spread(half_size);
    if (panel->door_depth == 0) {
        return (lp_range_lanes){-edge, edge};
    }
    const lp_floats mouth = (half_size + panel->door_flare) * height;
    const lp_floats shift = panel->door_depth * position;
    const lp_floats spread = 1 / (height - panel->door_depth);
    const lp_mask is_beyond = height > panel->door_depth;
    const lp_mask is_inside = (lp_abs(position) - half_size) * panel->door_depth <= panel->door_flare * height;
    const lp_floats low = lp_select(is_beyond, lp_max((-mouth - shift) * spread, -edge), -edge);
    const lp_floats high =
        lp_select(is_beyond, lp_min((mouth - shift) * spread, edge), lp_select(is_inside, edge, -edge));
    return (lp_range_lanes){low, lp_max(high, low)};
}

LP_INLINE lp_panel_view lp_view_panel(const lp_panel *panel, lp_vec3_lanes position, lp_vec3_lanes normal) {
    const lp_frame_lanes frame = lp_spread_frame(&panel->frame);
    const lp_vec3_lanes point = lp_into_frame(frame, lp_subtract(position, lp_spread3(panel->position)));
    const lp_vec3_lanes facing = lp_into_frame(frame, normal);
    /* From any closer, the panel fills an angle that floats cannot tell from pi. */
    const lp_floats height =
        lp_select(point.z > 0, lp_max(point.z, lp_spread(0x1p-18F * (panel->size[0] + panel->size[1]))), point.z);
    return (lp_panel_view){.size = {panel->size[0], panel->size[1]},
                           .position = {point.x, point.y},
                           .height = height,
                           .normal = {facing.x, facing.y},
                           .normal_z = facing.z,
                           .visible = {lp_visible_range(panel, panel->size[0] / 2, point.x, height),
                                       lp_visible_range(panel, panel->size[1] / 2, point.y, height)}};
}

LP_INLINE lp_mask lp_sees_panel(const lp_panel_view *view) {
    return (view->height > 0) & (view->visible[0].low < view->visible[0].high) &
           (view->visible[1].low < view->visible[1].high);
}
