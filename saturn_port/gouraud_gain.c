#include "gouraud_gain.h"

#include "angle.h"

static inline uint32_t top_half(uint32_t a, uint32_t b) {
    return (uint32_t)(sp_multiply_unsigned(a, b) >> 32);
}

static inline int32_t signed_top_half(int32_t a, int32_t b) {
    const sp_wide product = sp_multiply(a, b);
    return (int32_t)(product < 0 ? ~(~product >> 32) : product >> 32);
}

static inline uint32_t top_of_square(sp_vector a) {
    return (uint32_t)signed_top_half(a.x, a.x) + (uint32_t)signed_top_half(a.y, a.y) +
           (uint32_t)signed_top_half(a.z, a.z);
}

sp_gouraud_ball sp_make_ball(int32_t radius) {
    uint32_t scale = 1;
    while ((uint32_t)radius * scale < SP_ONE) {
        scale *= 2;
    }
    return (sp_gouraud_ball){(uint32_t)radius, scale, top_half((uint32_t)radius * scale, (uint32_t)radius * scale)};
}

/* If `a` is in the ball or on it, scales it and gives its square. */
static inline bool enter_ball(const sp_gouraud_ball *ball, sp_vector *a, uint32_t *square) {
    const uint32_t radius = ball->radius, width = 2 * radius;
    if ((uint32_t)a->x + radius > width || (uint32_t)a->y + radius > width || (uint32_t)a->z + radius > width) {
        return false;
    }
    const int32_t scale = (int32_t)ball->scale;
    *a = (sp_vector){a->x * scale, a->y * scale, a->z * scale};
    *square = top_of_square(*a);
    return *square <= ball->square;
}

/* Between the axis and a direction at this half-angle, in Q3.29. */
static int32_t chord_of(sp_angle half_angle) {
    return sp_on_circle(half_angle / 2).y;
}

/* 1 - cos is half the chord squared, and the chord keeps its digits in a narrow cone. */
void sp_shape_cone(sp_gouraud_source *source, const sp_vector *direction, sp_fixed degrees) {
    source->is_spot = direction && (direction->x || direction->y || direction->z);
    if (!source->is_spot) {
        return;
    }
    const sp_direction axis = sp_measure(*direction).direction;
    source->axis = (sp_vector){axis.x / 2, axis.y / 2, axis.z / 2};
    const int32_t held = (int32_t)sp_least(sp_greatest(degrees, SP_FIXED_ONE / 16), 360 * (sp_wide)SP_FIXED_ONE);
    const sp_angle half_angle = sp_divide(sp_multiply(held, SP_TURN / SP_FIXED_ONE), 720);
    source->cone = sp_make_ball(chord_of(half_angle));
    const uint32_t inner = (uint32_t)chord_of(half_angle - half_angle / 4) * source->cone.scale;
    source->ramp_width = source->cone.square - top_half(inner, inner);
    source->ramp_slope = (uint32_t)sp_divide((sp_wide)1 << 48, (int32_t)source->ramp_width);
}

/* For a Q2.30 number from 1 to 4, in Q3.29, within 3e-5: a guess from its top byte, and one step of Newton's method. */
static inline int32_t inverse_root(uint32_t square) {
    /* Q1.15: 2 / (sqrt(a) + sqrt(b)) for the span from a to b. */
    static const int16_t GUESSES[192] = {
        32641, 32391, 32146, 31907, 31674, 31445, 31221, 31002, 30787, 30577, 30371, 30170, 29972, 29778, 29587, 29401,
        29218, 29038, 28861, 28688, 28518, 28350, 28186, 28024, 27866, 27710, 27556, 27405, 27257, 27110, 26967, 26825,
        26686, 26548, 26413, 26280, 26149, 26020, 25893, 25767, 25644, 25522, 25402, 25283, 25167, 25052, 24938, 24826,
        24715, 24606, 24498, 24392, 24287, 24184, 24081, 23980, 23881, 23782, 23685, 23589, 23494, 23400, 23307, 23216,
        23125, 23036, 22948, 22860, 22774, 22688, 22604, 22520, 22437, 22356, 22275, 22195, 22116, 22038, 21960, 21883,
        21808, 21732, 21658, 21585, 21512, 21440, 21368, 21298, 21228, 21159, 21090, 21022, 20955, 20888, 20822, 20757,
        20692, 20628, 20564, 20501, 20439, 20377, 20316, 20255, 20195, 20135, 20076, 20017, 19959, 19902, 19845, 19788,
        19732, 19676, 19621, 19566, 19512, 19458, 19405, 19352, 19299, 19247, 19196, 19144, 19093, 19043, 18993, 18943,
        18894, 18845, 18797, 18749, 18701, 18653, 18606, 18560, 18513, 18467, 18422, 18376, 18331, 18287, 18242, 18198,
        18155, 18111, 18068, 18025, 17983, 17941, 17899, 17857, 17816, 17775, 17734, 17694, 17654, 17614, 17574, 17535,
        17496, 17457, 17418, 17380, 17342, 17304, 17267, 17229, 17192, 17155, 17119, 17082, 17046, 17010, 16974, 16939,
        16904, 16869, 16834, 16799, 16765, 16731, 16697, 16663, 16629, 16596, 16563, 16530, 16497, 16465, 16432, 16400};
    const uint32_t guess = (uint32_t)GUESSES[(square >> 24) - 64];
    const uint32_t nearly_one = top_half(square, guess * guess);
    return (int32_t)top_half(guess << 16, (3U * (SP_ONE / 4) - nearly_one) * 2);
}

/* Lengthens a vector that is not zero, and gives the factor whose top half with it is its direction in Q5.27. */
static inline int32_t find_inverse_length(sp_vector *a, uint32_t square) {
    while (square < 1U << 20) {
        *a = (sp_vector){a->x * 16, a->y * 16, a->z * 16};
        square = top_of_square(*a);
    }
    while (square < 1U << 28) {
        *a = (sp_vector){a->x * 2, a->y * 2, a->z * 2};
        square *= 4;
    }
    return inverse_root(square * 4);
}

/* Q16.16, for a direction in Q5.27. */
static inline uint32_t read_cone(const sp_gouraud_source *source, sp_vector direction) {
    sp_vector chord = {direction.x * 4 - source->axis.x, direction.y * 4 - source->axis.y,
                       direction.z * 4 - source->axis.z};
    uint32_t square = 0;
    if (!enter_ball(&source->cone, &chord, &square)) {
        return 0;
    }
    const uint32_t depth = source->cone.square - square;
    return depth < source->ramp_width ? top_half(depth, source->ramp_slope) : SP_FIXED_ONE;
}

static bool is_in_shadow(const sp_gouraud *gouraud, const sp_point *light, const sp_point *point) {
    const sp_span span = sp_measure(sp_subtract(*point, *light));
    const sp_vector direction = sp_stretch(span.direction, SP_FIXED_ONE);
    return gouraud->is_blocked(gouraud->context, light, &direction, span.length.value - span.length.value / 256);
}

/* Facing x falloff x cone, in Q2.14. `normal` is null for a surface that faces the light. It is compiled once for each
 * constant `is_spot`, so that a bulb's loop keeps all that it needs in registers. */
static inline __attribute__((always_inline)) int find_gain(const sp_gouraud_source *source, bool is_spot,
                                                           const sp_point *point, const int16_t *normal) {
    sp_vector offset = sp_subtract(*point, source->position);
    uint32_t square = 0;
    if (!enter_ball(&source->reach, &offset, &square)) {
        return 0;
    }
    if (square == 0 && (offset.x | offset.y | offset.z) == 0) {
        return normal ? 0 : 1 << SP_GAIN_BITS;
    }
    const uint32_t radius_squared = source->reach.square / 16;
    const sp_division falloff = sp_start_division((sp_wide)radius_squared << 24, (int32_t)(radius_squared + square));
    const int32_t inverse = find_inverse_length(&offset, square);
    uint32_t share = 1U << 25; /* Q7.25 */
    if (normal) {
        const int32_t height = signed_top_half(offset.x, normal[0] * 65536) +
                               signed_top_half(offset.y, normal[1] * 65536) +
                               signed_top_half(offset.z, normal[2] * 65536);
        share = (uint32_t)sp_abs(signed_top_half(height, inverse));
    }
    if (is_spot) {
        const sp_vector direction = {signed_top_half(offset.x, inverse), signed_top_half(offset.y, inverse),
                                     signed_top_half(offset.z, inverse)};
        share = (uint32_t)(sp_multiply_unsigned(share, read_cone(source, direction)) >> 16);
    }
    return (int)((top_half(share, (uint32_t)sp_finish_division(falloff)) + 4) >> 3);
}

void sp_find_gains(const sp_gouraud *gouraud, const sp_gouraud_source *source, const sp_point *points,
                   const sp_gouraud_place *places, int count, int16_t *restrict gains) {
    for (int i = 0; !source->is_spot && i < count; i++) {
        gains[i] = (int16_t)find_gain(source, false, &points[places[i].point], places[i].normal);
    }
    for (int i = 0; source->is_spot && i < count; i++) {
        gains[i] = (int16_t)find_gain(source, true, &points[places[i].point], places[i].normal);
    }
    for (int i = 0; source->has_shadows && gouraud->is_blocked && i < count; i++) {
        if (gains[i] && is_in_shadow(gouraud, &source->position, &points[places[i].point])) {
            gains[i] = 0;
        }
    }
}

int sp_find_facing_gain(const sp_gouraud *gouraud, const sp_gouraud_source *source, const sp_point *point) {
    const int gain = find_gain(source, source->is_spot, point, NULL);
    return gain && source->has_shadows && gouraud->is_blocked && is_in_shadow(gouraud, &source->position, point) ? 0
                                                                                                                 : gain;
}
