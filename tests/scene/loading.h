/* Loads scenes from text, in which ' stands for " so that tests can be read. */
#pragma once

#include "scene/scene.h"
#include "support/support.h"

static inline const char *write_scene(const char *text) {
    lp_error error = {0};
    char *json = lp_format(&test_arena, &error, "%s", text);
    assert_ok(json, error);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return write_scratch("scene.json", json);
}

/* The scene lasts until the next is loaded. */
static inline lp_scene *load_file(const char *path, lp_error *error) {
    static lp_scene scene;
    lp_release_scene(&scene);
    *error = listening_error();
    return lp_load_scene(path, &scene, error) ? &scene : NULL;
}

static inline lp_scene *load(const char *text) {
    lp_error error;
    lp_scene *scene = load_file(write_scene(text), &error);
    assert_ok(scene, error);
    return scene;
}

static inline void assert_file_refused(const char *path, const char *message) {
    lp_error error;
    require(!load_file(path, &error), "a scene loaded that should fail with \"%s\"", message);
    assert_contains(error.message, message);
}

static inline void assert_refused(const char *text, const char *message) {
    assert_file_refused(write_scene(text), message);
}

/* A PFM of one grey texel. */
static inline void write_texel(const char *name, float value) {
    const struct {
        char header[12];
        float rgb[3];
    } file = {{'P', 'F', '\n', '1', ' ', '1', '\n', '-', '1', '.', '0', '\n'}, {value, value, value}};
    write_scratch_bytes(name, &file, sizeof file);
}

#define LIGHT(keys) "{'lights': [{" keys "}]}"
#define SHAPE(keys) "{'shapes': [{" keys "}]}"
#define MATERIAL(keys) "{'materials': {'m': {" keys "}}}"
