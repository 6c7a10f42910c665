#include "backend/gouraud_view.h"

#include "render/world.h"

uint16_t lp_find_texel(const lp_level *level, lp_place place) {
    const lp_material *material = &level->scene->materials[level->cells[place.polygon].patch->shape->material];
    const bool varies = material->texture || level->cells[place.polygon].patch->shape->mesh.colors;
    const lp_spot spot = varies ? lp_find_spot(level, place) : (lp_spot){.color = {1, 1, 1}};
    const lp_reflector reflector = {.material = material, .color = lp_narrow_rgb(material->color)};
    const lp_rgb_lanes color =
        lp_material_color(&reflector, (lp_vec2_lanes){lp_spread((float)spot.uv[0]), lp_spread((float)spot.uv[1])});
    const double channels[] = {color.x[0] * spot.color.r, color.y[0] * spot.color.g, color.z[0] * spot.color.b};
    long texel = 0x8000;
    for (int i = 0; i < 3; i++) {
        texel |= lround(255 * lp_srgb_from_linear(fmin(channels[i], 1))) >> 3 << 5 * i;
    }
    return (uint16_t)texel;
}

static double clamp_share(double share) {
    return share > 0 ? lp_lesser(share, 1) : 0;
}

/* Where a line from the origin meets the bilinear patch of four corners. Seen along the line, the rung at `up` from the
 * left side to the right must pass through the origin, which is a quadratic. */
static void locate(const lp_vec3 corners[4], lp_vec3 line, float *across, float *up) {
    lp_vec3 seen[4];
    for (int i = 0; i < 4; i++) {
        seen[i] = lp_vec3_reject(corners[i], line);
    }
    const lp_vec3 left = lp_vec3_subtract(seen[3], seen[0]), right = lp_vec3_subtract(seen[2], seen[1]);
    const double a = lp_vec3_dot(lp_vec3_cross(left, right), line);
    const double b = lp_vec3_dot(lp_vec3_add(lp_vec3_cross(seen[0], right), lp_vec3_cross(left, seen[1])), line);
    const double c = lp_vec3_dot(lp_vec3_cross(seen[0], seen[1]), line);
    const double q = -(b + copysign(sqrt(lp_greater(b * b - 4 * a * c, 0)), b)) / 2;
    const double roots[] = {clamp_share(c / q), clamp_share(q / a)};
    double nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        const lp_vec3 start = lp_vec3_add_scaled(seen[0], left, roots[i]);
        const lp_vec3 rung = lp_vec3_subtract(lp_vec3_add_scaled(seen[1], right, roots[i]), start);
        const double along = clamp_share(-lp_vec3_dot(start, rung) / lp_vec3_dot(rung, rung));
        const double miss = lp_vec3_length(lp_vec3_add_scaled(start, rung, along));
        if (miss < nearest) {
            nearest = miss;
            *across = (float)along;
            *up = (float)roots[i];
        }
    }
}

/* A polygon that reaches behind the camera has no shape on the screen. A game must clip it, and it keeps perspective.
 */
static lp_view_pixel see_polygon(const lp_level *level, const lp_camera *camera, uint32_t polygon, lp_vec3 origin,
                                 lp_vec3 direction) {
    lp_view_pixel pixel = {.place.polygon = polygon,
                           .is_covered = true,
                           .is_back = lp_vec3_dot(lp_face_normal(level, polygon), direction) > 0};
    lp_vec3 corners[4];
    lp_vec3 projected[4];
    bool is_projected = camera->projection == LP_PERSPECTIVE;
    for (int i = 0; i < 4; i++) {
        corners[i] = lp_vec3_subtract(level->corners[polygon][i], origin);
        const double depth = -lp_vec3_dot(corners[i], camera->frame.z);
        is_projected &= depth > 0;
        projected[i] = lp_vec3_scale(corners[i], 1 / depth);
    }
    locate(corners, direction, &pixel.place.across, &pixel.place.up);
    locate(is_projected ? projected : corners, direction, &pixel.across, &pixel.up);
    const uint16_t texel = lp_find_texel(level, (lp_place){polygon, pixel.across, pixel.up});
    for (int i = 0; i < 3; i++) {
        pixel.texel[i] = (uint8_t)lp_entry_channel(texel, i);
    }
    return pixel;
}

static void view_row(const lp_level *level, const lp_world *world, int row, lp_view_pixel pixels[]) {
    const lp_geometry *geometry = &world->geometry;
    const lp_camera *camera = &world->scene->camera;
    const int width = world->scene->image.width;
    for (int first = 0; first < width; first += LP_LANE_COUNT) {
        lp_vec3_lanes origins;
        lp_vec3_lanes directions;
        lp_hit_lanes hits;
        lp_shoot_rays(&world->lens, first + lp_lane_numbers(), lp_spread_int(row),
                      (lp_vec2_lanes){lp_spread(0.5F), lp_spread(0.5F)}, &origins, &directions);
        lp_set_rays(&hits.ray, (first + lp_lane_numbers() < width) & (lp_dot(directions, directions) > 0), origins,
                    directions, INFINITY);
        lp_find_hits(&world->tracer, &hits, 1, LP_COHERENT);
        const lp_mask is_clipped =
            camera->far_clip > 0 ? lp_is_clipped(&world->lens, &origins, &directions, hits.ray.reach) : (lp_mask){0};
        LP_FOR_EACH_LANE (lane, (hits.kind == LP_TRIANGLE) & ~is_clipped) {
            const lp_vec3 origin = camera->projection != LP_ORTHOGRAPHIC
                                       ? camera->position
                                       : lp_scene_point(geometry, lp_widen(lp_get_lane(&origins, lane)));
            pixels[first + lane] = see_polygon(level, camera, (uint32_t)hits.primitive[lane] / 2, origin,
                                               lp_vec3_normalize(lp_widen(lp_get_lane(&directions, lane))));
        }
    }
}

/* The polygons are traced as one unlit mesh, in which each is two triangles. */
bool lp_view_level(lp_arena *arena, lp_level *level, int threads, lp_view_pixel **pixels, lp_error *error) {
    const lp_scene *scene = level->scene;
    const size_t width = (size_t)scene->image.width, count = width * (size_t)scene->image.height;
    uint32_t(*faces)[4] = lp_allocate(arena, level->polygon_count, sizeof *faces, error);
    if (!faces || !(*pixels = LP_NEW(arena, lp_view_pixel, count, error))) {
        return false;
    }
    for (uint32_t i = 0; i < 4 * level->polygon_count; i++) {
        faces[i / 4][i % 4] = i;
    }
    lp_shape shape = {.scene_from_shape = LP_IDENTITY,
                      .mesh = {4 * level->polygon_count, level->polygon_count, (const lp_vec3 *)level->corners,
                               .faces = (const uint32_t(*)[4])faces}};
    const lp_scene cut = {.up = scene->up,
                          .north = scene->north,
                          .has_camera = true,
                          .camera = lp_scene_camera(scene),
                          .image = scene->image,
                          .material_count = 1,
                          .materials = &(lp_material){.name = "level"},
                          .shape_count = 1,
                          .shapes = &shape};
    lp_renderer renderer;
    const bool is_ready = lp_create_renderer(&cut, &(lp_settings){.threads = threads, .samples = 1}, &renderer, error);
    if (is_ready) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int row = 0; row < scene->image.height; row++) {
            view_row(level, renderer.world, row, *pixels + (size_t)row * width);
        }
    }
    lp_release_renderer(&renderer);
    /* By a vote, since a ray that grazes a solid's rim can meet the back of a face that is out of sight. */
    for (const lp_view_pixel *pixel = *pixels; pixel < *pixels + count; pixel++) {
        const lp_place place = pixel->place;
        const bool is_inside = place.across > 0 && place.across < 1 && place.up > 0 && place.up < 1;
        level->cells[place.polygon].patch->back_votes += is_inside ? 2 * pixel->is_back - 1 : 0;
    }
    return is_ready;
}

int lp_draw_channel(const lp_view_pixel *pixel, const sp_gouraud_table tables[], int channel) {
    double entry = 0.5;
    for (int corner = 0; corner < 4; corner++) {
        entry += lp_corner_weight(pixel->across, pixel->up, corner) *
                 lp_entry_channel(tables[pixel->place.polygon].corners[corner], channel);
    }
    return pixel->is_covered ? (int)lp_shade_texel(pixel->texel[channel], (int)entry) : 0;
}

void lp_draw_level(const lp_view_pixel pixels[], const sp_gouraud_table tables[], double white, lp_image *image) {
    float lights[LP_TOP_STEP + 1];
    for (int step = 0; step <= LP_TOP_STEP; step++) {
        lights[step] = (float)(white * lp_linear_from_srgb(8 * step / 255.0));
    }
#pragma omp parallel for if (lp_is_large(image))
    for (size_t i = 0; i < 3 * lp_count_pixels(image); i++) {
        image->rgb[i] = lights[lp_draw_channel(&pixels[i / 3], tables, (int)(i % 3))];
    }
}
