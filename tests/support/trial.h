/* Runs the engine on scenes written inline, in which ' stands for ". */
#pragma once

#include "render/renderer.h"
#include "support/oracles.h"
#include "support/statistics.h"
#include "support/support.h"

/* The level that trials use. */
extern lp_cpu_level trial_level;

const char *level_name(lp_cpu_level level);
int run_tests_at_each_level(const struct CMUnitTest tests[], size_t count);
#define RUN_AT_EACH_LEVEL(tests) run_tests_at_each_level(tests, LP_COUNT_OF(tests))

LP_PRINTF(1) const char *text_of(const char *format, ...);
const char *vector_text(lp_vec3 vector);

/* Shapes: six polygons that face into the cube from -1 to 1, each with these keys as well. */
const char *room_text(const char *keys);

/* Lights: `count` of them, from a seeded mix of every physical kind, under a ceiling at y = 3. */
const char *mixed_lights_text(int count);

/* Top row first. */
void write_texture(const char *name, int width, int height, const lp_rgb texels[]);

typedef struct trial {
    const lp_scene *scene; /* lasts until the next trial is set up */
    lp_settings settings;
} trial;

/* On one thread. Pictures take the scene's `samples`. */
LP_PRINTF(1) trial set_up(const char *format, ...);

/* The renderer lasts until the next is prepared. */
const lp_renderer *prepare(const trial *setup);

/* Each returns the engine's error, or "". */
const char *try_picture(const trial *setup, lp_image *image);
const char *try_sensors(const trial *setup, const lp_sensor sensors[], size_t count, lp_reading readings[]);

lp_image take_picture(const trial *setup);
void read_sensors(const trial *setup, const lp_sensor sensors[], size_t count, lp_reading readings[]);
lp_reading illuminance_at(const trial *setup, lp_vec3 position, lp_vec3 direction);
lp_reading luminance_along(const trial *setup, lp_vec3 position, lp_vec3 direction);

lp_rgb pixel_at(const lp_image *image, int column, int row);

#define RGB(r, g, b) ((lp_rgb){r, g, b})
#define GREY(value) lp_rgb_scale(RGB(1, 1, 1), value)

/* Within 0.01% and the reading's own noise, which must be below 0.5%. Black must be exact. */
#define assert_color(reading, expected) check_reading(reading, expected, __FILE__, __LINE__)
#define assert_grey(reading, expected) assert_color(reading, GREY(expected))
#define assert_pixel(image, column, row, expected)                                                                     \
    assert_color((lp_reading){.value = pixel_at(image, column, row)}, expected)

void check_reading(lp_reading reading, lp_rgb expected, const char *file, int line);
