/* The gouraud point lights, against the documented formula in double precision and against a fresh start. */
#include "saturn_port/gouraud.h"

#include "support/support.h"

enum {
    SIDE = 6,
    QUADS = SIDE * SIDE,
    POINTS = (SIDE + 1) * (SIDE + 1),
    MESHES = 3,
    TABLES = MESHES * QUADS
};

typedef struct lamp {
    sp_point position;
    uint8_t color[3];
    sp_fixed radius, degrees;
    sp_vector direction;
    int strength, intensity;
    bool is_on, has_shadows, is_sampled;
} lamp;

typedef struct grid {
    sp_point points[POINTS];
    sp_gouraud_polygon quads[QUADS];
    sp_gouraud_table baked[2];
    sp_gouraud_mesh mesh;
} grid;

/* A library with its memory, and a VDP1 that changes only by uploads. */
typedef struct console {
    sp_gouraud gouraud;
    sp_gouraud_table staged[TABLES], vram[TABLES];
    int16_t links[4 * TABLES], gains[SP_GOURAUD_MAX_LIGHTS * 4 * TABLES];
    sp_gouraud_site sites[4 * TABLES];
    sp_gouraud_place places[4 * TABLES];
    sp_gouraud_mesh meshes[MESHES];
    size_t uploaded, rays;
} console;

static void upload(void *context, size_t first, const sp_gouraud_table *tables, size_t count) {
    console *machine = context;
    require(count > 0 && first + count <= TABLES, "an upload of %zu from %zu", count, first);
    memcpy(&machine->vram[first], tables, count * sizeof *tables);
    machine->uploaded += count;
}

/* The wall is the plane x = 0. */
static bool meets_wall(void *context, const sp_point *origin, const sp_vector *direction, sp_fixed reach) {
    ((console *)context)->rays++;
    assert_near(hypot(direction->x, hypot(direction->y, direction->z)), SP_FIXED_ONE, 1);
    return (origin->x < 0) != (origin->x + (double)direction->x * reach / SP_FIXED_ONE < 0);
}

/* Its memory is not cleared, as a game's need not be. */
static void boot(console *machine, size_t site_count) {
    memset(machine, 0xA5, sizeof *machine);
    machine->uploaded = machine->rays = 0;
    const sp_gouraud_memory memory = {TABLES,         site_count,      machine->staged, machine->links,
                                      machine->sites, machine->places, machine->gains};
    sp_gouraud_start(&machine->gouraud, &memory, upload, machine);
}

static void add_grid(console *machine, int number, const grid *floor) {
    machine->meshes[number] = floor->mesh;
    assert_true(sp_gouraud_add_mesh(&machine->gouraud, &machine->meshes[number]));
}

static void add_lamp(console *machine, const lamp *light) {
    sp_gouraud *gouraud = &machine->gouraud;
    const int id = sp_gouraud_add_light(gouraud, &light->position, light->color[0], light->color[1], light->color[2],
                                        light->radius, light->strength);
    sp_gouraud_set_intensity(gouraud, id, light->intensity);
    sp_gouraud_set_spot(gouraud, id, &light->direction, light->degrees);
    sp_gouraud_set_shadows(gouraud, id, light->has_shadows);
    sp_gouraud_set_sampled(gouraud, id, light->is_sampled);
    sp_gouraud_enable_light(gouraud, id, light->is_on);
}

static int pick(uint64_t *seed, int count) {
    return (int)random_between(seed, 0, count);
}

static sp_vector to_steps(lp_vec3 a, double scale) {
    return (sp_vector){(int32_t)lround(a.x * scale), (int32_t)lround(a.y * scale), (int32_t)lround(a.z * scale)};
}

static lp_vec3 widen(sp_vector a) {
    return (lp_vec3){a.x, a.y, a.z};
}

static sp_point random_point(uint64_t *seed, double size) {
    return to_steps(random_direction(seed), size * random_between(seed, 0, 1));
}

/* A tilted plane, perhaps crumpled, with triangles and two baked tables that its polygons share. `size` is in steps. */
static void make_grid(uint64_t *seed, double size, grid *floor) {
    const lp_vec3 across = random_direction(seed), center = widen(random_point(seed, size));
    const lp_vec3 along = lp_vec3_normalize(lp_vec3_reject(random_direction(seed), across));
    const double bumps = pick(seed, 2) * size / 20;
    for (int i = 0; i < POINTS; i++) {
        const int row = i / (SIDE + 1), column = i % (SIDE + 1);
        const lp_vec3 point = lp_vec3_add_scaled(center, across, size * (2.0 * column / SIDE - 1));
        floor->points[i] = sp_add(to_steps(lp_vec3_add_scaled(point, along, size * (2.0 * row / SIDE - 1)), 1),
                                  random_point(seed, bumps));
    }
    for (int i = 0; i < QUADS; i++) {
        const uint16_t first = (uint16_t)(i + i / SIDE);
        floor->quads[i] =
            (sp_gouraud_polygon){{first, first + 1, first + SIDE + 2, first + SIDE + 1 + (i % 7 == 0)}, i % 5 == 0};
    }
    for (int i = 0; i < 8; i++) {
        floor->baked[i / 4].corners[i % 4] = i < 4 ? 0x9084 : (uint16_t)(0x8000 | pick(seed, 0x8000));
    }
    floor->mesh = (sp_gouraud_mesh){floor->points, floor->quads, floor->baked, POINTS, QUADS, 0, 0};
}

static lamp random_lamp(uint64_t *seed, double size) {
    return (lamp){random_point(seed, size),
                  {pick(seed, 256), pick(seed, 256), pick(seed, 256)},
                  (sp_fixed)(size * exp2(random_between(seed, -3, 1.5))),
                  (sp_fixed)(SP_FIXED_ONE * exp2(random_between(seed, 3, 8.49))),
                  to_steps(random_direction(seed), pick(seed, 2) * SP_FIXED_ONE),
                  pick(seed, 1024),
                  pick(seed, 257),
                  pick(seed, 8) > 0,
                  pick(seed, 2),
                  pick(seed, 4) > 0};
}

/* A zero normal faces the light. */
static double documented_steps(const lamp *light, sp_point point, lp_vec3 normal, int channel, bool has_wall) {
    const lp_vec3 offset = lp_vec3_subtract(widen(point), widen(light->position)), way = lp_vec3_normalize(offset);
    const double radii = lp_vec3_length(offset) / light->radius;
    const double end = light->position.x + offset.x * 255 / 256;
    if (!light->is_on || radii > 4 || (has_wall && light->has_shadows && (light->position.x < 0) != (end < 0))) {
        return 0;
    }
    double share = lp_vec3_length(normal) > 0 ? fabs(lp_vec3_dot(way, lp_vec3_normalize(normal))) : 1;
    if (lp_vec3_length(widen(light->direction)) > 0) {
        const double half = lp_radians(light->degrees / 2.0 / SP_FIXED_ONE);
        const double cosine = lp_vec3_dot(way, lp_vec3_normalize(widen(light->direction)));
        share *= fmin(fmax((cosine - cos(half)) / (cos(0.75 * half) - cos(half)), 0), 1);
    }
    return light->strength / 16.0 * light->intensity / 256 * light->color[channel] / 255 * share / (1 + radii * radii);
}

/* Returns how many channels the lights raised without saturating them. */
static int check_formula(const console *machine, const grid *floor, const lamp lamps[], int count, bool has_wall) {
    int lit = 0;
    for (int i = 0; i < 12 * QUADS; i++) {
        const int quad = i / 12, corner = i / 3 % 4, channel = i % 3;
        const uint16_t *numbers = floor->quads[quad].points;
        const sp_point *points = floor->points;
        const lp_vec3 normal = lp_vec3_cross(widen(sp_subtract(points[numbers[2]], points[numbers[0]])),
                                             widen(sp_subtract(points[numbers[3]], points[numbers[1]])));
        const int baked = floor->baked[floor->quads[quad].baked].corners[corner] >> 5 * channel & 31;
        double steps = baked;
        for (int k = 0; k < count; k++) {
            steps += documented_steps(&lamps[k], points[numbers[corner]], normal, channel, has_wall);
        }
        const uint16_t entry = machine->vram[quad].corners[corner];
        assert_true(entry & 0x8000);
        assert_near(entry >> 5 * channel & 31, fmin(steps, 31), 0.55);
        lit += steps > baked + 1 && steps < 31;
    }
    return lit;
}

static console machine, fresh;
static grid floors[MESHES];

TEST(tables_and_samples_follow_the_formula_at_any_scale) {
    uint64_t seed = 1;
    int lit = 0;
    for (int round = 0; round < 400; round++) {
        const double size = SP_FIXED_ONE * exp2(random_between(&seed, -2, 11));
        const int count = 1 + round % SP_GOURAUD_MAX_LIGHTS;
        const bool has_wall = round % 3 == 0;
        lamp lamps[SP_GOURAUD_MAX_LIGHTS];
        boot(&machine, 4 * TABLES);
        make_grid(&seed, size, floors);
        add_grid(&machine, 0, floors);
        sp_gouraud_set_occlusion(&machine.gouraud, has_wall ? meets_wall : NULL);
        for (int i = 0; i < count; i++) {
            lamps[i] = random_lamp(&seed, size);
            add_lamp(&machine, &lamps[i]);
        }
        sp_gouraud_update(&machine.gouraud);
        lit += check_formula(&machine, floors, lamps, count, has_wall);
        const sp_point point = random_point(&seed, size);
        int steps[3];
        sp_gouraud_sample(&machine.gouraud, &point, steps);
        for (int channel = 0; channel < 3; channel++) {
            double expected = 0;
            for (int i = 0; i < count; i++) {
                expected += lamps[i].is_sampled * documented_steps(&lamps[i], point, (lp_vec3){0}, channel, has_wall);
            }
            assert_near(steps[channel], expected, 0.55);
        }
    }
    assert_in_range(lit, 30000, 200000);
}

/* Each is aimed so that a corner lies in its ramp, from far off or from a hair's breadth. */
TEST(narrow_cones_and_near_lights_keep_their_digits) {
    uint64_t seed = 2;
    int lit = 0;
    for (int round = 0; round < 300; round++) {
        const double size = 100.0 * SP_FIXED_ONE, degrees = 1 + round % 20;
        make_grid(&seed, size, floors);
        const sp_vector offset = to_steps(random_direction(&seed), size * exp2(-pick(&seed, 20)));
        const lp_vec3 way = lp_vec3_normalize(widen(offset));
        const lp_vec3 aside = lp_vec3_normalize(lp_vec3_reject(random_direction(&seed), way));
        const lp_vec3 aim =
            lp_vec3_add_scaled(way, aside, tan(lp_radians(degrees / 2 * random_between(&seed, 0.75, 1))));
        const lamp light = {sp_subtract(floors->points[24], offset),
                            {255, 255, 255},
                            (sp_fixed)size,
                            (sp_fixed)(degrees * SP_FIXED_ONE),
                            to_steps(aim, SP_FIXED_ONE),
                            400,
                            256,
                            .is_on = true};
        boot(&machine, 4 * TABLES);
        add_grid(&machine, 0, floors);
        add_lamp(&machine, &light);
        sp_gouraud_update(&machine.gouraud);
        lit += check_formula(&machine, floors, &light, 1, false) > 0;
    }
    assert_in_range(lit, 240, 300);
}

typedef struct game {
    lamp lamps[SP_GOURAUD_MAX_LIGHTS];
    int lamp_count, mesh_count;
    bool is_off, has_wall, is_hidden[MESHES];
} game;

static void make_random_call(uint64_t *seed, double size, game *play) {
    sp_gouraud *gouraud = &machine.gouraud;
    const int id = pick(seed, SP_GOURAUD_MAX_LIGHTS), mesh = pick(seed, MESHES);
    const lamp other = random_lamp(seed, size);
    lamp *light = &play->lamps[id]; /* perhaps not yet a light, and then the call does nothing */
    switch (pick(seed, 11)) {
    case 0:
        if (play->lamp_count < SP_GOURAUD_MAX_LIGHTS) {
            play->lamps[play->lamp_count++] = other;
            add_lamp(&machine, &other);
        }
        break;
    case 1:
        if (play->mesh_count < MESHES) {
            add_grid(&machine, play->mesh_count, &floors[play->mesh_count]);
            play->is_hidden[play->mesh_count++] = false;
        }
        break;
    case 2:
        sp_gouraud_set_intensity(gouraud, id, light->intensity = other.intensity);
        break;
    case 3:
        memcpy(light->color, other.color, sizeof other.color);
        sp_gouraud_set_color(gouraud, id, other.color[0], other.color[1], other.color[2]);
        break;
    case 4:
        light->position = random_point(seed, size * (pick(seed, 3) ? 1 : 20));
        sp_gouraud_set_position(gouraud, id, &light->position);
        break;
    case 5:
        light->direction = other.direction;
        sp_gouraud_set_spot(gouraud, id, &light->direction, light->degrees = other.degrees);
        break;
    case 6:
        sp_gouraud_set_shadows(gouraud, id, light->has_shadows = other.has_shadows);
        break;
    case 7:
        sp_gouraud_enable_light(gouraud, id, light->is_on = other.is_sampled);
        break;
    case 8:
        sp_gouraud_enable(gouraud, !(play->is_off = !other.is_on));
        break;
    case 9:
        sp_gouraud_set_occlusion(gouraud, (play->has_wall = other.has_shadows) ? meets_wall : NULL);
        break;
    default:
        sp_gouraud_set_mesh_seen(gouraud, &machine.meshes[mesh], !(play->is_hidden[mesh] = other.has_shadows));
    }
}

static void light_from_scratch(const game *play) {
    boot(&fresh, 4 * TABLES);
    sp_gouraud_set_occlusion(&fresh.gouraud, play->has_wall ? meets_wall : NULL);
    for (int i = 0; i < play->mesh_count; i++) {
        add_grid(&fresh, i, &floors[i]);
    }
    for (int i = 0; !play->is_off && i < play->lamp_count; i++) {
        add_lamp(&fresh, &play->lamps[i]);
    }
    sp_gouraud_update(&fresh.gouraud);
}

static void check_baked(int mesh_count) {
    for (int i = 0; i < mesh_count * QUADS; i++) {
        const grid *floor = &floors[i / QUADS];
        assert_memory_equal(&machine.vram[i], &floor->baked[floor->quads[i % QUADS].baked], sizeof *machine.vram);
    }
}

/* The games follow one another on one console, with only a clear between them. */
TEST(any_sequence_of_calls_gives_the_tables_of_a_fresh_start) {
    uint64_t seed = 3;
    const double size = 50.0 * SP_FIXED_ONE;
    game play = {0};
    boot(&machine, 4 * TABLES);
    for (int round = 0; round < 20; round++) {
        play.lamp_count = play.mesh_count = 0;
        for (int i = 0; i < MESHES; i++) {
            make_grid(&seed, size, &floors[i]);
        }
        for (int frame = 0; frame < 100; frame++) {
            for (int calls = pick(&seed, 6); calls > 0; calls--) {
                make_random_call(&seed, size, &play);
            }
            sp_gouraud_table before[TABLES];
            memcpy(before, machine.vram, sizeof before);
            sp_gouraud_update(&machine.gouraud);
            light_from_scratch(&play);
            for (int i = 0; i < play.mesh_count * QUADS; i++) {
                assert_memory_equal(&machine.vram[i], play.is_hidden[i / QUADS] ? &before[i] : &fresh.vram[i],
                                    sizeof *before);
            }
        }
        const int mesh_count = play.mesh_count;
        sp_gouraud_clear(&machine.gouraud);
        check_baked(mesh_count);
    }
}

static void lay_flat_floor(void) {
    make_grid(&(uint64_t){4}, SP_FIXED_ONE, floors);
    for (int i = 0; i < POINTS; i++) {
        floors->points[i] = (sp_point){(1 + i % (SIDE + 1)) * SP_FIXED_ONE, 0, i / (SIDE + 1) * SP_FIXED_ONE};
    }
    for (int i = 0; i < QUADS; i++) {
        floors->quads[i].points[3] = floors->quads[i].points[2] - 1;
        floors->quads[i].baked = 0;
    }
}

TEST(cheap_changes_trace_nothing_and_upload_only_what_they_touch) {
    sp_gouraud *gouraud = &machine.gouraud;
    lay_flat_floor();
    boot(&machine, POINTS);
    add_grid(&machine, 0, floors);
    sp_gouraud_set_occlusion(gouraud, meets_wall);
    /* It reaches one point, at half strength: the one that polygons 0, 1, SIDE and SIDE + 1 share. */
    const sp_point over = {2 * SP_FIXED_ONE, -SP_FIXED_ONE / 4, SP_FIXED_ONE};
    const int id = sp_gouraud_add_light(gouraud, &over, 255, 255, 0, SP_FIXED_ONE / 4, SP_GOURAUD_DEFAULT_STRENGTH);
    sp_gouraud_update(gouraud);
    assert_int_equal(machine.vram[0].corners[2], 0x8000 | 4 << 10 | 12 << 5 | 12);
    assert_int_equal(machine.uploaded, QUADS);
    sp_gouraud_update(gouraud);
    assert_int_equal(machine.uploaded, QUADS);
    sp_gouraud_set_intensity(gouraud, id, 128);
    sp_gouraud_set_color(gouraud, id, 0, 255, 255);
    sp_gouraud_update(gouraud);
    assert_int_equal(machine.vram[SIDE + 1].corners[0], 0x8000 | 8 << 10 | 8 << 5 | 4);
    assert_int_equal(machine.uploaded, QUADS + SIDE + 2);
    sp_gouraud_enable(gouraud, false);
    sp_gouraud_update(gouraud);
    check_baked(1);
    sp_gouraud_enable(gouraud, true);
    sp_gouraud_update(gouraud);
    assert_int_equal(machine.vram[1].corners[3], 0x8000 | 8 << 10 | 8 << 5 | 4);
    assert_int_equal(machine.rays, 1);
}

TEST(the_strongest_lights_saturate_and_come_back) {
    lay_flat_floor();
    boot(&machine, POINTS);
    add_grid(&machine, 0, floors);
    for (int i = 0; i < SP_GOURAUD_MAX_LIGHTS; i++) {
        const sp_point over = {SP_FIXED_ONE, -1, 0};
        assert_int_equal(sp_gouraud_add_light(&machine.gouraud, &over, 255, 255, 255, INT32_MAX, INT32_MAX), i);
        sp_gouraud_set_intensity(&machine.gouraud, i, 1000);
    }
    assert_int_equal(sp_gouraud_add_light(&machine.gouraud, &(sp_point){0}, 1, 1, 1, 1, 1), -1);
    sp_gouraud_set_intensity(&machine.gouraud, -1, 0);
    sp_gouraud_update(&machine.gouraud);
    assert_int_equal(machine.vram[0].corners[0], 0xFFFF);
    sp_gouraud_clear(&machine.gouraud);
    check_baked(1);
}

TEST(a_mesh_that_does_not_fit_is_refused) {
    sp_gouraud *gouraud = &machine.gouraud;
    lay_flat_floor();
    boot(&machine, 2 * POINTS - 1);
    add_grid(&machine, 0, floors);
    assert_true(sp_gouraud_add_mesh(gouraud, &machine.meshes[0]));
    assert_false(sp_gouraud_add_mesh(gouraud, &floors->mesh));
    sp_gouraud_update(gouraud);
    assert_int_equal(machine.uploaded, QUADS);
    check_baked(1);

    boot(&machine, 4 * TABLES);
    for (int i = 0; i < MESHES; i++) {
        add_grid(&machine, i, floors);
    }
    assert_false(sp_gouraud_add_mesh(gouraud, &floors->mesh));

    boot(&machine, 4 * TABLES);
    sp_gouraud_mesh tiles[SP_GOURAUD_MAX_MESHES + 1];
    for (int i = 0; i <= SP_GOURAUD_MAX_MESHES; i++) {
        tiles[i] = floors->mesh;
        tiles[i].polygon_count = 1;
        assert_int_equal(sp_gouraud_add_mesh(gouraud, &tiles[i]), i < SP_GOURAUD_MAX_MESHES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_and_samples_follow_the_formula_at_any_scale),
        cmocka_unit_test(narrow_cones_and_near_lights_keep_their_digits),
        cmocka_unit_test(any_sequence_of_calls_gives_the_tables_of_a_fresh_start),
        cmocka_unit_test(cheap_changes_trace_nothing_and_upload_only_what_they_touch),
        cmocka_unit_test(the_strongest_lights_saturate_and_come_back),
        cmocka_unit_test(a_mesh_that_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
