#include "camera.h"

static sp_point confine(sp_wide x, sp_wide y, sp_wide z, sp_overflows *overflows) {
    const sp_point inside = {(sp_fixed)sp_greatest(sp_least(x, SP_WORLD_LIMIT), -SP_WORLD_LIMIT),
                             (sp_fixed)sp_greatest(sp_least(y, SP_WORLD_LIMIT), -SP_WORLD_LIMIT),
                             (sp_fixed)sp_greatest(sp_least(z, SP_WORLD_LIMIT), -SP_WORLD_LIMIT)};
    overflows->counts[SP_RAY_ORIGIN] += inside.x != x || inside.y != y || inside.z != z;
    return inside;
}

sp_point sp_confine(sp_point point, sp_overflows *overflows) {
    return confine(point.x, point.y, point.z, overflows);
}

/* From -1 at one edge of the picture to 1 at the other. */
static sp_unit on_picture(int32_t pixel, sp_unit within, int32_t size) {
    return sp_divide(sp_widen(2 * pixel - size) + sp_multiply(within, 2), size);
}

static sp_wide slide(sp_fixed start, sp_fixed right, sp_fixed down, sp_pair place) {
    return start + sp_shift_down(sp_multiply(right, place.x) + sp_multiply(down, place.y), SP_UNIT_BITS);
}

sp_ray sp_shoot_ray(const sp_camera *camera, int32_t column, int32_t row, sp_pair within, sp_overflows *overflows) {
    const sp_pair place = {on_picture(column, within.x, camera->width), on_picture(row, within.y, camera->height)};
    if (camera->is_orthographic) {
        return (sp_ray){confine(slide(camera->position.x, camera->right.x, camera->down.x, place),
                                slide(camera->position.y, camera->right.y, camera->down.y, place),
                                slide(camera->position.z, camera->right.z, camera->down.z, place), overflows),
                        camera->forward};
    }
    const sp_vector way = sp_blend(camera->right, camera->down, camera->forward, (sp_vector){place.x, place.y, SP_ONE});
    return (sp_ray){sp_confine(camera->position, overflows), sp_measure(way).direction};
}
