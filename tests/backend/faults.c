/* Slips that a port could really have. FAULT in the environment names the one to make. */
#include <stdlib.h>
#include <string.h>

#include "saturn_port/render.h"

sp_sample_function __real_sp_sample_sun, __real_sp_sample_sky, __real_sp_sample_omni, __real_sp_sample_rect,
    __real_sp_sample_jo_point;
sp_unit __real_sp_read_profile(const sp_profile *profile, sp_direction direction);
sp_unit __real_sp_reflect(const sp_reflector *reflector, sp_direction to_light, bool is_two_sided);

static const char *fault = "";

__attribute__((constructor)) static void choose_fault(void) {
    const char *chosen = getenv("FAULT");
    fault = chosen ? chosen : "";
}

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

#define WRAP_LIGHT(model, slip)                                                                                        \
    bool __wrap_sp_sample_##model(const sp_light *light, const sp_receiver *receiver, sp_pair random,                  \
                                  sp_arrival *arrival, sp_overflows *overflows) {                                      \
        sp_light faulty = *light;                                                                                      \
        slip(&faulty);                                                                                                 \
        return __real_sp_sample_##model(&faulty, receiver, random, arrival, overflows);                                \
    }

/* 1 - cos is rounded up to Q8.8. */
static void spoil_sun(sp_light *light) {
    light->sun.versine |= is("sun") ? (SP_FINE_ONE >> 8) - 1 : 0;
}

/* The horizon is 3% too dark. */
static void spoil_sky(sp_light *light) {
    light->sky.horizon -= is("sky") ? light->sky.horizon / 32 : 0;
}

/* A point is 1.6% too dim, a ball 6% too small, and a cone loses its soft edge. */
static void spoil_omni(sp_light *light) {
    light->strength -= is("omni") && !light->has_size ? light->strength / 64 : 0;
    light->omni.radius -= is("sphere") ? light->omni.radius / 16 : 0;
    light->omni.cone.inner = is("spot") ? light->omni.cone.outer : light->omni.cone.inner;
}

/* The texture is mirrored, or the doors do not flare. */
static void spoil_rect(sp_light *light) {
    light->rect.frame.x = is("rect") ? sp_negate(light->rect.frame.x) : light->rect.frame.x;
    light->rect.door_flare = is("doors") ? 0 : light->rect.door_flare;
}

/* The radius is 1.6% too short. */
static void spoil_jo_point(sp_light *light) {
    light->jo_point.radius -= is("jo_point") ? light->jo_point.radius / 64 : 0;
}

WRAP_LIGHT(sun, spoil_sun)
WRAP_LIGHT(sky, spoil_sky)
WRAP_LIGHT(omni, spoil_omni)
WRAP_LIGHT(rect, spoil_rect)
WRAP_LIGHT(jo_point, spoil_jo_point)

/* C0 and C90 change places. */
sp_unit __wrap_sp_read_profile(const sp_profile *profile, sp_direction direction) {
    return __real_sp_read_profile(profile,
                                  is("ies") ? (sp_direction){direction.y, direction.x, direction.z} : direction);
}

/* A wedge is turned on its side. */
sp_unit __wrap_sp_reflect(const sp_reflector *reflector, sp_direction to_light, bool is_two_sided) {
    sp_reflector faulty = *reflector;
    faulty.across = is("cutoff") ? sp_upright_frame(faulty.normal, faulty.across).x : faulty.across;
    return __real_sp_reflect(&faulty, to_light, is_two_sided);
}
