/* A picture while it is being sampled, in passes over fixed tiles. Each pixel is summed in one order, on any thread or
 * rank. A task is one layer of one tile. */
#pragma once

#include "render/quotas.h"

typedef struct lp_film {
    const lp_world *world;
    int width, height;
    int tile_side, tiles_across;
    int pilot; /* samples; 0 if all pixels get the same */
    int layer_count;
    lp_layer layers[LP_MOST_LAYERS];
    int before, after; /* this pass: the samples of an average pixel */
    size_t task_count;
    uint8_t *is_done; /* by task, in this pass */
    atomic_size_t tasks_left;
} lp_film;

typedef struct lp_tile_outcome {
    size_t effort;
    int pixels_done;
} lp_tile_outcome;

static inline bool lp_is_pilot_pass(const lp_film *film) {
    return film->after == film->pilot;
}

static inline bool lp_follows_quotas(const lp_film *film) {
    return film->pilot && film->before >= film->pilot;
}

static inline const lp_layer *lp_layer_of(const lp_film *film, size_t task) {
    return &film->layers[task % (size_t)film->layer_count];
}

/* Of an average pixel. */
static inline double lp_count_samples(const lp_film *film) {
    return film->after - (film->after - film->before) * (double)film->tasks_left / (double)film->task_count;
}

/* Before any pass. The first layer is the image itself. */
bool lp_load_film(lp_arena *arena, const lp_world *world, lp_image *image, lp_film *film, lp_error *error)
    LP_PER_LEVEL(lp_load_film);

/* Once no task is left of the last. */
bool lp_begin_pass(lp_film *film, lp_error *error) LP_PER_LEVEL(lp_begin_pass);

/* The pixels that take samples in this pass, with sums of 0. */
void lp_list_pixels(const lp_film *film, size_t task, lp_tile *tile) LP_PER_LEVEL(lp_list_pixels);

/* Takes in their sums. Threads may do this at once, for different tasks. */
void lp_develop_tile(lp_film *film, size_t task, const lp_tile *tile, lp_tile_outcome outcome)
    LP_PER_LEVEL(lp_develop_tile);

/* In any pass that follows quotas, a task takes about as long as this is large. */
double lp_weigh_task(const lp_film *film, size_t task) LP_PER_LEVEL(lp_weigh_task);

/* It borrows from the film, and lacks a recipe and mishaps. */
lp_checkpoint lp_describe_film(const lp_film *film) LP_PER_LEVEL(lp_describe_film);
bool lp_restore_film(lp_film *film, const lp_checkpoint *earlier, lp_error *error) LP_PER_LEVEL(lp_restore_film);

/* Leaves the picture in the image, which ends the film's use. Returns whether every value is finite. */
bool lp_join_layers(const lp_film *film) LP_PER_LEVEL(lp_join_layers);
