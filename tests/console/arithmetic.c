/* Reports a checksum of each fixed-point function's results on seeded inputs, for comparing machines. */
#include "console/machine.h"
#include "saturn_port/exported.h"
#include "saturn_port/gouraud.h"
#include "saturn_port/shape.h"

#ifndef INPUT_COUNT
#define INPUT_COUNT 1000000
#endif

static struct {
    const char *name;
    uint32_t sum;
} checks[64];
static size_t next_check;
static uint32_t state = 1;

static uint32_t draw(void) {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

/* Of every size up to so many bits, and often a power of two or next to one. */
static sp_wide draw_size(unsigned most_bits) {
    const uint64_t top = (uint64_t)1 << (draw() & 0xFFFF) * most_bits / 0x10000;
    const uint32_t kind = draw();
    const uint64_t high = draw();
    const uint64_t bits = kind & 7 ? top | ((high << 32 | draw()) & (top - 1)) : top - 1 + (kind >> 3 & 1);
    return (sp_wide)bits;
}

static sp_wide draw_signed(unsigned most_bits) {
    const sp_wide size = draw_size(most_bits);
    return draw() & 1 ? -size : size;
}

static sp_unit draw_share(void) {
    return (sp_unit)(draw() & 1 ? draw_size(SP_UNIT_BITS + 1) % (SP_ONE + 1) : draw() >> 2);
}

static sp_point draw_point(void) {
    sp_point point;
    point.x = (sp_fixed)draw_signed(28);
    point.y = (sp_fixed)draw_signed(28);
    point.z = (sp_fixed)draw_signed(28) | 1;
    return point;
}

/* Either argument can be had back from the result and the other, so one wrong bit stays in the sum. */
static uint32_t stir(uint32_t sum, uint32_t value) {
    const uint32_t product = (sum ^ value) * 0x9E3779B1U;
    return product ^ product >> 16;
}

static uint32_t of_wide(sp_wide a) {
    return stir(stir(0, (uint32_t)((uint64_t)a >> 32)), (uint32_t)a);
}

static uint32_t of_pair(sp_pair a) {
    return stir(stir(0, (uint32_t)a.x), (uint32_t)a.y);
}

static uint32_t of_three(int32_t a, int32_t b, int32_t c) {
    return stir(of_pair((sp_pair){a, b}), (uint32_t)c);
}

static uint32_t of_vector(sp_vector a) {
    return of_three(a.x, a.y, a.z);
}

static uint32_t of_color(sp_rgb a) {
    return of_three(a.r, a.g, a.b);
}

static uint32_t of_root(sp_root a) {
    return of_three(a.value, a.inverse, a.exponent);
}

static uint32_t of_frame(sp_frame a) {
    return stir(of_vector(a.x), of_vector(a.y));
}

static uint32_t of_light(sp_rgb_amount a) {
    return stir(stir(of_wide(a.r), of_wide(a.g)), of_wide(a.b));
}

static void note(const char *name, uint32_t result) {
    checks[next_check].name = name;
    checks[next_check].sum = stir(checks[next_check].sum, result);
    next_check++;
}

static void check_numbers(sp_pair shares) {
    const int32_t a = (int32_t)draw_signed(31);
    const int32_t b = (int32_t)draw_signed(31);
    const sp_wide amount = draw_size(61);
    const sp_wide whole = draw_size(63);
    const sp_wide dividend = draw_signed(63);
    const int bits = (int)(draw() & 0xFFFF) * 62 >> 16;
    const sp_root root = sp_take_root(draw_size(61) + 1);
    const sp_rgb color = {shares.x, shares.y, SP_ONE - shares.x};
    sp_overflows overflows = {{0}};
    note("sp_multiply", of_wide(sp_multiply(a, b)));
    note("sp_multiply_unsigned", of_wide((sp_wide)(sp_multiply_unsigned((uint32_t)a, (uint32_t)b) >> 1)));
    note("sp_divide", (uint32_t)sp_divide(dividend, b));
    note("sp_divide, at its limits", (uint32_t)sp_divide(sp_multiply(a & 1 ? INT32_MAX : INT32_MIN, b) + a, b));
    note("sp_shift_down", of_wide(sp_shift_down(a < 0 ? -amount : amount, bits)));
    note("sp_scale", (uint32_t)sp_scale(a, shares.x));
    note("sp_scale_wide", of_wide(sp_scale_wide(amount, shares.x)));
    note("sp_mix", (uint32_t)sp_mix(a, b, shares.x));
    note("sp_ratio", (uint32_t)sp_ratio(sp_scale_wide(whole / 2, shares.x) * 2, whole));
    note("sp_take_root", of_root(root));
    note("sp_complement", (uint32_t)sp_complement(shares.x));
    note("sp_on_circle", of_pair(sp_on_circle(a)));
    note("sp_atan2", (uint32_t)sp_atan2(a, b));
    note("sp_wrap", (uint32_t)sp_wrap(dividend));
    note("sp_filter", of_color(sp_filter(color, (sp_rgb){shares.y, shares.y, shares.x})));
    sp_rgb_amount light = sp_tint(2 * amount, color);
    note("sp_tint", of_light(light));
    sp_accumulate(&light, light, &overflows);
    note("sp_accumulate", of_light(light));
    note("sp_amplify", of_wide(sp_amplify(amount, bits / 2, &overflows)));
    note("sp_fall_off", of_wide(sp_fall_off(amount, root, &overflows)));
    note("their overflows", of_three((int32_t)overflows.counts[SP_FALLOFF], (int32_t)overflows.counts[SP_LIGHT_GAIN],
                                     (int32_t)overflows.counts[SP_LIGHT_SUM]));
    const sp_sequence sequence = sp_start_sequence(sp_derive_key((uint32_t)a, 1), (uint32_t)b);
    note("sp_draw_pair", of_pair(sp_draw_pair(sequence, (uint32_t)bits)));
    note("sp_sample_disc", of_pair(sp_sample_disc(shares)));
    note("sp_sample_cone", of_vector(sp_sample_cone(amount / 2, shares)));
}

static void check_vectors(sp_point point, sp_direction direction, sp_direction other, sp_pair shares) {
    static const sp_texel TEXELS[4] = {{0, 900, 32768}, {77, 32768, 5}, {32768, 1, 20000}, {4000, 0, 3}};
    static const sp_texture TABLE = {2, 2, TEXELS};
    static const uint8_t OPENNESS[4] = {255, 200, 0, 255};
    static const sp_lobe LOBE = {&TABLE, OPENNESS, SP_ONE / 3, 0, 0};
    const sp_span span = sp_measure(point);
    const sp_frame frame = sp_frame_around(direction);
    const sp_chord chord = sp_find_chord(point, shares.x / 4, direction);
    const sp_material material = {.gate = (sp_gate)(draw() & 3), .cosine = shares.x, .sine = shares.y};
    note("sp_dot", of_wide(sp_dot(point, direction)));
    note("sp_reject", of_vector(sp_reject(point, direction)));
    note("sp_measure", stir(of_vector(span.direction), of_root(span.length)));
    note("sp_versine_between", of_wide(sp_versine_between(direction, other)));
    note("sp_frame_around", of_frame(frame));
    note("sp_upright_frame", of_frame(sp_upright_frame(direction, other)));
    note("sp_into_frame", of_vector(sp_into_frame(&frame, point)));
    note("sp_from_frame", of_vector(sp_from_frame(&frame, point)));
    note("sp_find_chord", of_three(chord.is_met, chord.middle, chord.half));
    note("sp_read_texture", of_color(sp_read_texture(&TABLE, shares)));
    note("sp_read_lobe", of_color(sp_read_lobe(&LOBE, direction)));
    const sp_reflector reflector = {.material = &material, .normal = frame.z, .across = frame.x};
    note("sp_reflect", (uint32_t)sp_reflect(&reflector, other, point.x & 1));
}

/* The scene's lights of a type take turns. */
static uint32_t of_sample(sp_light_type type, sp_sample_function *sample, const sp_receiver *receiver, sp_pair random) {
    static int32_t turns[SP_JO_POINT + 1];
    const sp_scene *scene = &sp_exported.scene;
    do {
        turns[type] = turns[type] + 1 < scene->light_count ? turns[type] + 1 : 0;
    } while (scene->lights[turns[type]].type != type);
    sp_arrival arrival = {.color = SP_WHITE};
    return sample(&scene->lights[turns[type]], receiver, random, &arrival, &(sp_overflows){{0}})
               ? stir(stir(of_wide(arrival.amount), of_vector(arrival.path.direction)), of_color(arrival.color))
               : 0;
}

static void check_scene(sp_point point, sp_direction direction, sp_pair shares) {
    const sp_geometry *geometry = &sp_exported.scene.geometry;
    const sp_receiver receiver = {{point.x / 8, point.y / 8, point.z / 8}, direction};
    note("sp_sample_sun", of_sample(SP_SUN, sp_sample_sun, &receiver, shares));
    note("sp_sample_sky", of_sample(SP_SKY, sp_sample_sky, &receiver, shares));
    note("sp_sample_omni", of_sample(SP_OMNI, sp_sample_omni, &receiver, shares));
    note("sp_sample_rect", of_sample(SP_RECT, sp_sample_rect, &receiver, shares));
    note("sp_sample_jo_point", of_sample(SP_JO_POINT, sp_sample_jo_point, &receiver, shares));
    const sp_hit hit = sp_find_hit(geometry, &(sp_ray){receiver.position, direction});
    note("sp_find_hit", of_pair((sp_pair){hit.shape, hit.distance}));
    const sp_path path = sp_far_path(direction);
    note("sp_is_blocked",
         sp_is_blocked(geometry, &(sp_foothold){receiver.position, 0, direction, direction}, &path, SP_TOUCH));
}

static void keep_tables(void *context, size_t first, const sp_gouraud_table *tables, size_t count) {
    (void)context, (void)first, (void)tables, (void)count;
}

/* One light, of a size to match, on a quad that is laid anew every so often. */
static void check_gouraud(uint32_t turn, sp_point point, sp_direction direction) {
    SP_GOURAUD_MEMORY(memory, 1, 4);
    static const sp_gouraud_table BAKED = {{0x8000, 0x8421, 0x9084, 0xC210}};
    static const sp_gouraud_polygon QUAD = {{0, 1, 2, 3}, 0};
    static sp_point points[4];
    static sp_gouraud_mesh mesh = {
        .points = points, .polygons = &QUAD, .baked = &BAKED, .point_count = 4, .polygon_count = 1};
    static sp_gouraud gouraud;
    if (turn % 16 == 0) {
        for (int i = 0; i < 4; i++) {
            points[i] = draw_point();
        }
        sp_gouraud_start(&gouraud, &memory, keep_tables, NULL);
        sp_gouraud_add_mesh(&gouraud, &mesh);
        sp_gouraud_add_light(&gouraud, &point, 255, 170, 60, sp_abs(points[0].x) | sp_abs(point.y) | 1 << 20, 1000);
        sp_gouraud_set_spot(&gouraud, 0,
                            turn % 32 ? &(sp_vector){direction.x / 4, direction.y / 4, direction.z / 4} : NULL,
                            (sp_fixed)(draw() >> 8));
    }
    sp_gouraud_set_position(&gouraud, 0, &point);
    sp_gouraud_set_intensity(&gouraud, 0, (int)(draw() >> 24));
    sp_gouraud_update(&gouraud);
    const uint16_t *entries = memory.tables[0].corners;
    note("sp_gouraud_update", stir(of_three(entries[0], entries[1], entries[2]), entries[3]));
    int steps[3];
    sp_gouraud_sample(&gouraud, &points[turn % 4], steps);
    note("sp_gouraud_sample", of_three(steps[0], steps[1], steps[2]));
}

void run_program(void) {
    sp_direction last = {SP_ONE, 0, 0};
    for (uint32_t turn = 0; turn < INPUT_COUNT; turn++) {
        const sp_direction direction = sp_measure(draw_point()).direction;
        const sp_point point = draw_point();
        sp_pair shares;
        shares.x = draw_share();
        shares.y = draw_share();
        next_check = 0;
        check_numbers(shares);
        check_vectors(point, direction, last, shares);
        check_scene(point, direction, shares);
        check_gouraud(turn, point, direction);
        last = direction;
    }
    for (size_t i = 0; i < next_check; i++) {
        report(checks[i].name, checks[i].sum);
    }
}
