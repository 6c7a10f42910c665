#include "view.h"

#include "polygons.h"
#include "video.h"

enum {
    FARTHEST_PIXEL = 1000 /* from the middle of the screen */
};

typedef struct seen_quad {
    sp_pair corners[4];
    sp_fixed depth;
    size_t number;
} seen_quad;

extern seen_quad low_work_ram[MOST_QUADS];

typedef struct lens {
    sp_point position;
    sp_frame frame; /* right, down and forward */
    bool is_orthographic;
    int32_t zoom;        /* pixels from the middle to the top edge of the picture */
    int32_t half_height; /* to that edge: a length, or a Q16.16 slope */
} lens;

/* The picture's shape is kept, but it is made as large as the screen allows. */
static lens make_lens(const sp_camera *camera) {
    const sp_span down = sp_measure(camera->down);
    const sp_span forward = sp_measure(camera->forward);
    return (lens){.position = camera->position,
                  .frame = {sp_measure(camera->right).direction, down.direction, forward.direction},
                  .is_orthographic = camera->is_orthographic,
                  .zoom = (int32_t)sp_least(SCREEN_HEIGHT / 2, SCREEN_WIDTH / 2 * camera->height / camera->width),
                  .half_height = camera->is_orthographic
                                     ? down.length.value
                                     : sp_divide(sp_multiply(down.length.value, SP_FIXED_ONE), forward.length.value)};
}

static int32_t to_pixels(const lens *view, sp_fixed offset, sp_fixed depth) {
    const int32_t size = view->is_orthographic ? offset : sp_divide(sp_multiply(offset, SP_FIXED_ONE), depth);
    return sp_divide(sp_multiply(size, view->zoom), view->half_height);
}

static bool is_drawable(int32_t pixels) {
    return pixels > -FARTHEST_PIXEL && pixels < FARTHEST_PIXEL;
}

/* Returns how many of its corners can be drawn. */
static int project(const lens *view, const sp_gouraud_mesh *mesh, size_t polygon, seen_quad *quad) {
    *quad = (seen_quad){.number = mesh->first_table + polygon};
    int count = 0;
    for (int i = 0; i < 4; i++) {
        const sp_point point = mesh->points[mesh->polygons[polygon].points[i]];
        const sp_vector seen = sp_into_frame(&view->frame, sp_subtract(point, view->position));
        const sp_pair pixel = {to_pixels(view, seen.x, seen.z), to_pixels(view, seen.y, seen.z)};
        if (seen.z > 0 && is_drawable(pixel.x) && is_drawable(pixel.y)) {
            quad->corners[count++] = (sp_pair){SCREEN_WIDTH / 2 + pixel.x, SCREEN_HEIGHT / 2 + pixel.y};
            quad->depth += sp_measure(seen).length.value / 4;
        }
    }
    return count;
}

/* Shell's sort. */
static void put_farthest_first(seen_quad quads[], size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = (gap + 2) / 3;
        for (size_t i = gap; i < count; i++) {
            const seen_quad moved = quads[i];
            size_t place = i;
            for (; place >= gap && quads[place - gap].depth < moved.depth; place -= gap) {
                quads[place] = quads[place - gap];
            }
            quads[place] = moved;
        }
    }
}

size_t show_level(const sp_level *level, const sp_camera *camera) {
    const lens view = make_lens(camera);
    seen_quad *quads = low_work_ram;
    size_t count = 0;
    size_t left_out = 0;
    for (const sp_gouraud_mesh *mesh = level->meshes; mesh < level->meshes + level->mesh_count; mesh++) {
        for (size_t i = 0; i < mesh->polygon_count; i++) {
            const int corners = project(&view, mesh, i, &quads[count]);
            count += corners == 4;
            left_out += corners > 0 && corners < 4;
        }
    }
    put_farthest_first(quads, count);
    for (size_t i = 0; i < count; i++) {
        add_quad(quads[i].corners, level->colors[quads[i].number], quads[i].number);
    }
    end_quads();
    return left_out;
}
