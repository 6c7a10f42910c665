/* A rectangle that emits from its front, perhaps through a texture and from behind four black doors. */
#include "light.h"

/* Along one of the panel's axes. Joined doors form a convex hood: from beyond its mouth a point sees the panel through
 * that, from inside it the whole panel, and from beside it nothing. */
static bool clears_two_doors(const sp_rect *rect, sp_fixed half_size, sp_fixed on_panel, sp_fixed viewer,
                             sp_fixed height) {
    const sp_fixed depth = rect->door_depth;
    if (height <= depth) {
        return sp_multiply(sp_abs(viewer) - half_size, depth) <= sp_multiply(rect->door_flare, height);
    }
    const sp_wide at_mouth = sp_multiply(on_panel, height - depth) + sp_multiply(viewer, depth);
    return sp_abs_wide(at_mouth) <= sp_multiply(half_size + rect->door_flare, height);
}

static bool clears_doors(const sp_rect *rect, sp_pair on_panel, sp_point viewer) {
    return clears_two_doors(rect, rect->half_width, on_panel.x, viewer.x, viewer.z) &&
           clears_two_doors(rect, rect->half_height, on_panel.y, viewer.y, viewer.z);
}

static sp_point into_panel(const sp_rect *rect, sp_point point) {
    return sp_into_frame(&rect->frame, sp_subtract(point, rect->position));
}

/* By area. */
bool sp_sample_rect(const sp_light *light, const sp_receiver *receiver, sp_pair random, sp_arrival *arrival,
                    sp_overflows *overflows) {
    const sp_rect *rect = &light->rect;
    const sp_point viewer = into_panel(rect, receiver->position);
    const sp_pair on_panel = {sp_scale(2 * rect->half_width, random.x - SP_HALF),
                              sp_scale(2 * rect->half_height, random.y - SP_HALF)};
    if (viewer.z <= 0 || !clears_doors(rect, on_panel, viewer)) {
        return false;
    }
    const sp_point end = sp_add(rect->position, sp_from_frame(&rect->frame, (sp_point){on_panel.x, on_panel.y, 0}));
    const sp_root distance = sp_aim_at(end, receiver->position, &arrival->path);
    const sp_unit cosine = -sp_along(arrival->path.direction, rect->frame.z);
    if (cosine <= 0) {
        return false;
    }
    arrival->amount = sp_fall_off(sp_scale_wide(light->strength, cosine), distance, overflows);
    arrival->color = sp_filter(arrival->color, sp_read_texture(rect->texture, random));
    return true;
}

bool sp_look_at_rect(const sp_light *light, const sp_ray *ray, sp_arrival *arrival, sp_overflows *overflows) {
    (void)overflows;
    const sp_rect *rect = &light->rect;
    const sp_point viewer = into_panel(rect, ray->origin);
    const sp_direction direction = sp_into_frame(&rect->frame, ray->direction);
    /* The second test keeps the distance from saturating: such a ray leaves the world before it meets the plane. */
    if (viewer.z <= 0 || sp_widen(viewer.z) >= sp_multiply(-direction.z, SP_FAR)) {
        return false;
    }
    const sp_fixed distance = sp_divide(sp_widen(viewer.z), -direction.z);
    const sp_wide x = sp_widen(viewer.x) + sp_multiply(distance, direction.x);
    const sp_wide y = sp_widen(viewer.y) + sp_multiply(distance, direction.y);
    const sp_wide half_width = sp_widen(rect->half_width);
    const sp_wide half_height = sp_widen(rect->half_height);
    if (sp_abs_wide(x) > half_width || sp_abs_wide(y) > half_height) {
        return false;
    }
    const sp_pair place = {sp_ratio(half_width + x, 2 * half_width), sp_ratio(half_height + y, 2 * half_height)};
    arrival->amount = clears_doors(rect, (sp_pair){sp_narrow(x), sp_narrow(y)}, viewer) ? light->luminance : 0;
    arrival->color = sp_filter(arrival->color, sp_read_texture(rect->texture, place));
    arrival->path.distance =
        viewer.z > light->clearance ? sp_divide(sp_widen(viewer.z - light->clearance), -direction.z) : 0;
    return true;
}
