#include "render/mosaic.h"

static const int MOST_TILES[LP_MOSAIC_LEVELS] = {64, 256, LP_MOST_TILES_A_SIDE};
static const int FINEST_SPLIT = 256;    /* tiles a side, past which texels are not split further */
static const float WIDEST_TILE = 0.25F; /* rad, for which the bound on the error holds */

/* The texels that a tile overlaps along one axis. */
typedef struct texel_range {
    int first, end;
    double pace, start; /* a texel's side, and where texel 0 starts, in tiles from this tile's middle */
} texel_range;

static texel_range texels_under(int tile, int tiles, int texels) {
    return (texel_range){tile * texels / tiles, ((tile + 1) * texels + tiles - 1) / tiles, (double)tiles / texels,
                         -0.5 - tile};
}

/* The share of the tile that a texel covers along that axis, and the middle of that part. */
static lp_flat_point overlap(texel_range range, int texel) {
    const double from = lp_greater(range.start + texel * range.pace, -0.5);
    const double to = lp_lesser(range.start + (texel + 1) * range.pace, 0.5);
    return (lp_flat_point){to - from, (from + to) / 2};
}

static void fill_tile(const lp_image *image, texel_range across, texel_range down, lp_tile_lanes *tiles, int lane) {
    const float *first = &image->rgb[3 * ((size_t)down.first * (size_t)image->width + (size_t)across.first)];
    double sums[4][3] = {0}; /* of differences from the first texel, their squares, and their two moments */
    for (int y = down.first; y < down.end; y++) {
        const lp_flat_point row = overlap(down, y);
        for (int x = across.first; x < across.end; x++) {
            const lp_flat_point column = overlap(across, x);
            const float *texel = &image->rgb[3 * ((size_t)y * (size_t)image->width + (size_t)x)];
            for (int channel = 0; channel < 3; channel++) {
                const double difference = (double)texel[channel] - first[channel];
                const double part = row.x * column.x * difference;
                sums[0][channel] += part;
                sums[1][channel] += part * difference;
                sums[2][channel] += part * column.y;
                sums[3][channel] += part * row.y;
            }
        }
    }
    double variance = 0;
    double moment_squared = 0;
    for (int channel = 0; channel < 3; channel++) {
        variance = lp_greater(variance, sums[1][channel] - sums[0][channel] * sums[0][channel]);
        moment_squared =
            lp_greater(moment_squared, sums[2][channel] * sums[2][channel] + sums[3][channel] * sums[3][channel]);
    }
    const lp_vec3 mean = {first[0] + sums[0][0], first[1] + sums[0][1], first[2] + sums[0][2]};
    lp_set_lane(&tiles->mean, lane, lp_narrow(mean));
    tiles->spread[lane] = (float)sqrt(variance);
    tiles->imbalance[lane] = (float)sqrt(moment_squared);
}

/* Where there are enough, tiles split the texels evenly. */
static int count_tiles(int texels, int most) {
    const int split = (most < FINEST_SPLIT ? most : FINEST_SPLIT) / texels;
    return texels > most ? most : split > 1 ? split * texels : texels;
}

bool lp_prepare_mosaic(lp_arena *arena, const lp_image *image, int threads, lp_mosaic *mosaic, lp_error *error) {
    *mosaic = (lp_mosaic){.image = image};
    for (int level = 0; level < LP_MOSAIC_LEVELS; level++) {
        lp_tile_grid *grid = &mosaic->levels[level];
        grid->columns = count_tiles(image->width, MOST_TILES[level]);
        grid->rows = count_tiles(image->height, MOST_TILES[level]);
        if (level > 0 && grid->columns == grid[-1].columns && grid->rows == grid[-1].rows) {
            break;
        }
        grid->packets = (grid->columns + LP_LANE_COUNT - 1) / LP_LANE_COUNT;
        if (!(grid->tiles = LP_NEW(arena, lp_tile_lanes, (size_t)grid->rows * (size_t)grid->packets, error))) {
            return false;
        }
#pragma omp parallel for num_threads(threads)
        for (int row = 0; row < grid->rows; row++) {
            for (int column = 0; column < grid->columns; column++) {
                fill_tile(image, texels_under(column, grid->columns, image->width),
                          texels_under(row, grid->rows, image->height),
                          &grid->tiles[row * grid->packets + column / LP_LANE_COUNT], column % LP_LANE_COUNT);
            }
        }
        mosaic->level_count++;
    }
    return true;
}

/* What lies left of a straight edge in a row of unit squares, with moments about their first corners. The edge is at
 * `x` on their two sides, from the first square's start. Within each, it runs along a side, across, and along a side.
 */
LP_INLINE lp_share_lanes left_of(double from, double to) {
    const lp_floats start = (float)from - lp_to_floats(lp_lane_numbers());
    const lp_floats end = (float)to - lp_to_floats(lp_lane_numbers());
    const float pace = 1 / (float)(to - from);
    const lp_floats times[2] = {lp_clamp(-start * pace, 0, 1), lp_clamp((1 - start) * pace, 0, 1)};
    const lp_floats enters = lp_min(times[0], times[1]);
    const lp_floats leaves = lp_max(times[0], times[1]);
    const lp_floats a = lp_clamp(start, 0, 1);
    const lp_floats b = lp_clamp(end, 0, 1);
    const lp_floats before = a * enters;
    const lp_floats during = (leaves - enters) * (1 / 6.F);
    const lp_floats after = b * (1 - leaves);
    return (lp_share_lanes){before + 3 * during * (a + b) + after,
                            {0.5F * (before * a + after * b) + during * (a * a + a * b + b * b),
                             0.5F * (before * enters + after * (1 + leaves)) +
                                 during * (a * (2 * enters + leaves) + b * (enters + 2 * leaves))}};
}

/* The packets of a row that have been painted. */
typedef struct packet_range {
    int first, end;
} packet_range;

/* A trapezoid in tiles, within one row and with y from that row's middle. */
static void paint_row(const lp_trapezoid *part, int packets, lp_share_lanes shares[], packet_range *painted) {
    const double width = packets * LP_LANE_COUNT - 1;
    const int first = (int)lp_lesser(lp_greater(lp_lesser(part->left[0], part->left[1]), 0), width) / LP_LANE_COUNT;
    const int last = (int)lp_lesser(lp_greater(lp_greater(part->right[0], part->right[1]), 0), width) / LP_LANE_COUNT;
    *painted =
        (packet_range){first < painted->first ? first : painted->first, last < painted->end ? painted->end : last + 1};
    const float height = (float)(part->y[1] - part->y[0]);
    for (int packet = first; packet <= last; packet++) {
        const double start = packet * LP_LANE_COUNT;
        lp_share_lanes share = {lp_spread(1), {lp_spread(0.5F), lp_spread(0.5F)}};
        if (lp_lesser(part->right[0], part->right[1]) < start + LP_LANE_COUNT) {
            share = left_of(part->right[0] - start, part->right[1] - start);
        }
        if (lp_greater(part->left[0], part->left[1]) > start) {
            const lp_share_lanes hidden = left_of(part->left[0] - start, part->left[1] - start);
            share = (lp_share_lanes){share.area - hidden.area,
                                     {share.moment.x - hidden.moment.x, share.moment.y - hidden.moment.y}};
        }
        shares[packet].area += height * share.area;
        shares[packet].moment.x += height * (share.moment.x - 0.5F * share.area);
        shares[packet].moment.y += height * (height * share.moment.y + (float)part->y[0] * share.area);
    }
}

static void paint(const lp_tile_grid *grid, const lp_mosaic_view *view, const lp_trapezoid *gap,
                  lp_share_lanes shares[], packet_range painted[]) {
    const lp_flat_point scale = {grid->columns / view->size.x, grid->rows / view->size.y};
    const bool is_upturned = view->size.y < 0;
    const double top = (gap->y[is_upturned] - view->corner.y) * scale.y;
    const double bottom = (gap->y[!is_upturned] - view->corner.y) * scale.y;
    const double pace = 1 / (bottom - top);
    const double end = bottom > top ? lp_lesser(bottom, grid->rows) : 0;
    for (int row = (int)lp_lesser(lp_greater(top, 0), grid->rows); row < end; row++) {
        lp_trapezoid part;
        for (int i = 0; i < 2; i++) {
            const double y = lp_lesser(lp_greater(row + i, top), bottom);
            const double share = (is_upturned ? bottom - y : y - top) * pace;
            part.y[i] = y - row - 0.5;
            part.left[i] = (gap->left[0] + share * (gap->left[1] - gap->left[0]) - view->corner.x) * scale.x;
            part.right[i] = (gap->right[0] + share * (gap->right[1] - gap->right[0]) - view->corner.x) * scale.x;
        }
        paint_row(&part, grid->packets, &shares[(size_t)row * (size_t)grid->packets], &painted[row]);
    }
}

/* The kernel is lean / distance^4. What one value of it misses is its curvature over the tile, its slope against the
 * tile's imbalance, and how far the seen part of a tile may differ from the whole (by Cauchy and Schwarz). */
static lp_mosaic_light add_up(const lp_tile_grid *grid, const lp_mosaic_view *view, lp_share_lanes shares[],
                              const packet_range painted[]) {
    const lp_flat_point side = {view->size.x / grid->columns, view->size.y / grid->rows};
    const double tile_area = fabs(side.x * side.y);
    const float diagonal = (float)hypot(side.x, side.y);
    const float tilt = (float)hypot(view->normal.x, view->normal.y);
    const lp_float3 normal = lp_narrow(view->normal);
    lp_rgb_lanes sum = {0};
    lp_floats doubt = {0};
    lp_floats widest = {0};
    for (int row = 0; row < grid->rows; row++) {
        lp_rgb_lanes in_row = {0};
        for (int packet = painted[row].first; packet < painted[row].end; packet++) {
            const lp_tile_lanes *tiles = &grid->tiles[row * grid->packets + packet];
            const lp_share_lanes share = shares[row * grid->packets + packet];
            shares[row * grid->packets + packet] = (lp_share_lanes){0};
            const lp_floats area = lp_clamp(share.area, 0, 1);
            const lp_floats per_area = 1 / area;
            const lp_floats column = lp_to_floats(lp_lane_numbers()) + lp_clamp(share.moment.x * per_area, -0.5F, 0.5F);
            const lp_floats x =
                (float)(view->corner.x + (packet * LP_LANE_COUNT + 0.5) * side.x) + (float)side.x * column;
            const lp_floats y = (float)(view->corner.y + (row + 0.5) * side.y) +
                                (float)side.y * lp_clamp(share.moment.y * per_area, -0.5F, 0.5F);
            const lp_floats nearness_squared = 1 / (1 + x * x + y * y);
            const lp_floats nearness = lp_sqrt(nearness_squared);
            const lp_floats falloff = nearness_squared * nearness_squared;
            const lp_floats kernel = lp_positive(normal.x * x + normal.y * y + normal.z) * falloff;
            in_row = lp_add_scaled(in_row, tiles->mean, area * kernel);
            const lp_floats change = diagonal * (tilt * falloff + 4 * kernel * nearness);
            const lp_floats angle = lp_keep(area > 0, diagonal * nearness);
            doubt += change * area * (0.5F * angle * (lp_largest(tiles->mean) + tiles->spread) + tiles->imbalance) +
                     (kernel + change) * tiles->spread * lp_sqrt(area * (1 - area));
            widest = lp_max(widest, angle);
        }
        sum = lp_add(sum, in_row);
    }
    lp_mosaic_light light = {.error = lp_any(widest > WIDEST_TILE) ? INFINITY : 0};
    for (int lane = 0; lane < LP_LANE_COUNT; lane++) {
        light.illuminance =
            lp_rgb_add(light.illuminance, lp_rgb_scale((lp_rgb){sum.x[lane], sum.y[lane], sum.z[lane]}, tile_area));
        light.error += doubt[lane] * tile_area;
    }
    return light;
}

lp_mosaic_light lp_integrate_mosaic(const lp_mosaic *mosaic, const lp_mosaic_view *view, double precision,
                                    lp_mosaic_space *space) {
    lp_mosaic_light light = {.error = INFINITY};
    for (const lp_tile_grid *grid = mosaic->levels;
         grid < mosaic->levels + mosaic->level_count && light.error > precision * lp_brightest(light.illuminance);
         grid++) {
        packet_range painted[LP_MOST_TILES_A_SIDE];
        for (int row = 0; row < grid->rows; row++) {
            painted[row] = (packet_range){grid->packets, 0};
        }
        for (int i = 0; i < view->seen->gap_count; i++) {
            paint(grid, view, &view->seen->gaps[i], space->shares, painted);
        }
        light = add_up(grid, view, space->shares, painted);
    }
    return light;
}
