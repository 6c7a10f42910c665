#include "gouraud_trace.h"

#include "geometry.h"

bool sp_gouraud_trace(void *context, const sp_point *origin, const sp_vector *direction, sp_fixed reach) {
    const sp_direction way = sp_measure(*direction).direction;
    const sp_foothold light = {*origin, 0, way, way};
    const sp_path path = {way, reach, sp_add(*origin, sp_stretch(way, reach))};
    return sp_is_blocked(context, &light, &path, SP_TOUCH);
}
