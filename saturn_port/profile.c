#include "profile.h"

enum {
    /* 2e-6 rad: a direction meant to be on the last measured angle must not be lost to rounding. */
    EDGE_TOLERANCE = 342
};

typedef struct place {
    bool is_measured;
    int32_t interval;
    sp_unit share; /* of the way through it */
} place;

static place locate(const sp_angles *angles, sp_angle angle) {
    const sp_angle *values = angles->values;
    int32_t interval = 0;
    for (int32_t left = angles->count - 1; left > 1; left -= left / 2) {
        interval += values[interval + left / 2] <= angle ? left / 2 : 0;
    }
    return (place){angle >= values[0] - EDGE_TOLERANCE && angle <= values[angles->count - 1] + EDGE_TOLERANCE, interval,
                   sp_ratio(angle - values[interval], values[interval + 1] - values[interval])};
}

static sp_unit hypotenuse(sp_unit a, sp_unit b) {
    return sp_take_root(sp_multiply(a, a) + sp_multiply(b, b)).value;
}

static sp_angle vertical_angle(sp_photometry type, sp_direction d) {
    return type == SP_TYPE_A   ? sp_atan2(d.x, hypotenuse(d.y, d.z))
           : type == SP_TYPE_B ? sp_atan2(d.x, -d.z)
                               : sp_atan2(hypotenuse(d.x, d.y), -d.z);
}

static sp_angle horizontal_angle(sp_photometry type, sp_direction d) {
    if (type != SP_TYPE_C) {
        return sp_atan2(-d.y, type == SP_TYPE_A ? -d.z : hypotenuse(d.x, d.z));
    }
    const sp_angle angle = sp_atan2(d.y, d.x);
    return angle < 0 ? angle + SP_TURN : angle;
}

static sp_unit read_plane(const sp_profile *profile, int32_t plane, place row) {
    const sp_unit *shares = &profile->shares[plane * profile->vertical.count + row.interval];
    return sp_mix(shares[0], shares[1], row.share);
}

sp_unit sp_read_profile(const sp_profile *profile, sp_direction direction) {
    const place row = locate(&profile->vertical, vertical_angle(profile->type, direction));
    if (!row.is_measured || profile->horizontal.count == 1) {
        return row.is_measured ? read_plane(profile, 0, row) : 0;
    }
    const place plane = locate(&profile->horizontal, horizontal_angle(profile->type, direction));
    return plane.is_measured ? sp_mix(read_plane(profile, plane.interval, row),
                                      read_plane(profile, plane.interval + 1, row), plane.share)
                             : 0;
}
