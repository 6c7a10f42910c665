/* Counts the master's cycles: for the gouraud library on a floor of quads, for each light of the exported scene, and
 * for the port's arithmetic. Each line is reported as "GROUP: NAME", with the cycles for one. */
#include "machine.h"
#include "polygons.h"
#include "saturn_port/exported.h"

enum {
    SIDE = 16, /* quads, each a unit across */
    QUADS = SIDE * SIDE,
    POINTS = (SIDE + 1) * (SIDE + 1),
    ROUNDS = 8,
    SENSORS = 256,
    CALLS = 1024
};

static uint64_t started;

static void start_clock(void) {
    started = count_cycles();
}

static uint64_t read_clock(void) {
    return count_cycles() - started;
}

static void report_each(const char *group, const char *name, uint64_t cycles, uint32_t count) {
    put_text(group);
    put_text(": ");
    report(name, (cycles + count / 2) / count);
}

/* Up to four quads share a point, and each has a corner there. */
static void report_gouraud(const char *name, uint32_t rounds) {
    const uint64_t cycles = read_clock();
    report_each("point", name, cycles, rounds * POINTS);
    report_each("corner", name, cycles, rounds * 4 * QUADS);
}

SP_GOURAUD_MEMORY(memory, QUADS, POINTS);
static sp_gouraud gouraud;

static void skip_upload(void *context, size_t first, const sp_gouraud_table *tables, size_t count) {
    (void)context, (void)first, (void)tables, (void)count;
}

static void lay_floor(void) {
    static sp_point points[POINTS];
    static sp_gouraud_polygon quads[QUADS];
    static const sp_gouraud_table DIM = {{0x9084, 0x9084, 0x9084, 0x9084}};
    static sp_gouraud_mesh floor = {points, quads, &DIM, POINTS, QUADS, 0, 0};
    for (int i = 0; i < POINTS; i++) {
        points[i] = (sp_point){i % (SIDE + 1) * SP_FIXED_ONE, 0, i / (SIDE + 1) * SP_FIXED_ONE};
    }
    for (int i = 0; i < QUADS; i++) {
        const uint16_t first = (uint16_t)(i + i / SIDE);
        quads[i] = (sp_gouraud_polygon){{first, first + 1, first + SIDE + 2, first + SIDE + 1}, 0};
    }
    sp_gouraud_start(&gouraud, &memory, skip_upload, NULL);
    sp_gouraud_add_mesh(&gouraud, &floor);
    sp_gouraud_update(&gouraud);
}

static void move_light(int id, const char *name) {
    start_clock();
    for (int i = 0; i < ROUNDS; i++) {
        sp_gouraud_set_position(&gouraud, id, &(sp_point){(4 + i) * SP_FIXED_ONE, -4 * SP_FIXED_ONE, 8 * SP_FIXED_ONE});
        sp_gouraud_update(&gouraud);
    }
    report_gouraud(name, ROUNDS);
}

static void flicker_light(int id, int depth, const char *name) {
    start_clock();
    for (int i = 1; i <= ROUNDS; i++) {
        sp_gouraud_set_intensity(&gouraud, id, SP_GOURAUD_FULL_INTENSITY - i % 2 * depth);
        sp_gouraud_update(&gouraud);
    }
    report_gouraud(name, ROUNDS);
}

/* The light reaches every corner. */
static void cost_gouraud(void) {
    lay_floor();
    const int id = sp_gouraud_add_light(&gouraud, &(sp_point){0}, 255, 200, 120, 6 * SP_FIXED_ONE, 512);
    move_light(id, "Moving a point light");
    flicker_light(id, 32, "Changing its intensity by an eighth");
    flicker_light(id, 256, "Changing it between none and full");
    sp_gouraud_set_spot(&gouraud, id, &(sp_vector){0, SP_FIXED_ONE, 0}, 170 * SP_FIXED_ONE);
    move_light(id, "Moving a spot light");
    start_clock();
    upload_tables(NULL, 0, memory.tables, QUADS);
    wait_for_upload();
    report_gouraud("Copying all tables by DMA", 1);
}

/* One sample at each of the places that the camera sees. */
static void cost_lights(void) {
    static sp_surface places[SENSORS];
    sp_scene scene = sp_exported.scene;
    sp_sample sample = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < SENSORS; i++) {
        const sp_pair place = sp_draw_pair(sp_start_sequence(0, i), 0);
        const sp_ray ray = sp_shoot_ray(&scene.camera, sp_texel_index(place.x, scene.camera.width),
                                        sp_texel_index(place.y, scene.camera.height), place, &sample.overflows);
        const sp_hit hit = sp_find_hit(&scene.geometry, &ray);
        if (hit.shape != SP_NO_SHAPE) {
            sp_describe_hit(&scene.geometry, &ray, &hit, &places[count++]);
        }
    }
    for (int32_t run = 0; count > 0 && run < 2 * sp_exported.scene.light_count; run++) {
        sp_light light = sp_exported.scene.lights[run / 2];
        light.casts_shadows = run % 2;
        scene.lights = &light;
        scene.light_count = 1;
        start_clock();
        for (uint32_t i = 0; i < count; i++) {
            sp_trace_sensor(&scene, &places[i].foothold, places[i].normal, sp_start_sequence(i, 0), &sample);
        }
        report_each(run % 2 ? "shadowed" : "unshadowed", sp_exported.light_names[run / 2], read_clock(), count);
    }
}

/* The inputs vary, and the compiler can see neither them nor what becomes of the results. */
static volatile int32_t input = 123456789, output;

#define COST(name, expression)                                                                                         \
    start_clock();                                                                                                     \
    for (int32_t i = 0; i < CALLS; i++) {                                                                              \
        const int32_t a = input + i * 65537;                                                                           \
        output = (int32_t)(expression);                                                                                \
    }                                                                                                                  \
    report_each("arithmetic", name, read_clock(), CALLS)

static void cost_arithmetic(void) {
    const sp_root distance = sp_take_root(sp_multiply(input, input));
    COST("The loop alone", a);
    COST("sp_scale", sp_scale(a, a));
    COST("sp_divide", sp_divide(sp_widen(a), INT32_MAX - a));
    COST("sp_ratio", sp_ratio(sp_multiply(a, a), sp_widen(a)));
    COST("sp_take_root", sp_take_root(sp_multiply(a, a)).value);
    COST("sp_measure", sp_measure((sp_vector){a, -a, 1000}).direction.x);
    COST("sp_fall_off", sp_fall_off(sp_widen(a), distance, &(sp_overflows){{0}}));
    COST("sp_on_circle", sp_on_circle(a).x);
    COST("sp_atan2", sp_atan2(a, SP_HALF));
    COST("sp_draw_pair", sp_draw_pair((sp_sequence){(uint32_t)a, 0}, 4).x);
}

void run_program(void) {
    cost_gouraud();
    cost_lights();
    cost_arithmetic();
}
