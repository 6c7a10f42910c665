#include "analysis/pair.h"

static const double SAME_WHITE = 1e-5;     /* relative: six printed digits */
static const double SAME_PLACE = 6e-4;     /* m: three printed decimals */
static const double SAME_FAR_PLACE = 0.02; /* m: the most that is put down to few digits in a large coordinate */
static const double SAME_DIRECTION = 1e-3; /* radians */

static float find_mask_threshold(const lp_image *mask) {
    float brightest = 0;
    for (size_t i = 0; i < 3 * lp_count_pixels(mask); i++) {
        brightest = mask->rgb[i] > brightest ? mask->rgb[i] : brightest;
    }
    return brightest / 2;
}

static bool check_size(const lp_stored_image *stored, int width, int height, const char *other, lp_error *error) {
    return (stored->image.width == width && stored->image.height == height) ||
           LP_FAIL(error, "%s is %dx%d but %s is %dx%d; they must be the same size", stored->path, stored->image.width,
                   stored->image.height, other, width, height);
}

bool lp_check_mask(const lp_stored_image *mask, int width, int height, lp_error *error) {
    return check_size(mask, width, height, "the picture", error) &&
           (find_mask_threshold(&mask->image) > 0 ||
            LP_FAIL(error,
                    "%s: the mask is black, so it hides everything; paint what is to be compared white (alpha "
                    "is ignored)",
                    mask->path));
}

static bool is_finite(const float rgb[3]) {
    return isfinite(rgb[0]) && isfinite(rgb[1]) && isfinite(rgb[2]);
}

static bool mark_pixels(lp_arena *arena, const lp_stored_image *mask, lp_pair *pair, lp_error *error) {
    const size_t count = lp_count_pixels(pair->sides);
    if (!(pair->states = LP_NEW(arena, uint8_t, count, error))) {
        return false;
    }
    const float threshold = mask ? find_mask_threshold(&mask->image) : 0;
#pragma omp parallel for if (count > 1 << 18)
    for (size_t i = 0; i < count; i++) {
        const float *opening = mask ? &mask->image.rgb[3 * i] : NULL;
        if (opening && !(opening[0] >= threshold || opening[1] >= threshold || opening[2] >= threshold)) {
            pair->states[i] = LP_MASKED;
        } else if (!is_finite(&pair->sides[LP_REFERENCE].rgb[3 * i]) || !is_finite(&pair->sides[LP_TEST].rgb[3 * i])) {
            pair->states[i] = LP_NOT_FINITE;
        }
    }
    return true;
}

static void scale_values(lp_image *image, double factor) {
    for (size_t i = 0; factor != 1 && i < 3 * lp_count_pixels(image); i++) {
        image->rgb[i] = (float)(image->rgb[i] * factor);
    }
}

static bool pair_values(lp_arena *arena, const lp_pairing *pairing, lp_pair *pair, lp_error *error) {
    if (pair->white == 0) {
        pair->white = lp_choose_white(&pair->sides[LP_REFERENCE]);
        pair->white_source = LP_WHITE_FROM_REFERENCE;
    }
    pair->peak = pair->white;
    scale_values(&pair->sides[LP_TEST], pairing->test_scale);
    return mark_pixels(arena, pairing->mask, pair, error);
}

/* Whatever states a white or a curve must agree: codes made in two ways say nothing of the light behind them. */
static bool agree_on_display(const lp_stored_image images[], lp_pair *pair, lp_display *display, lp_error *error) {
    const char *holder = NULL;
    for (const lp_stored_image *image = images; image < images + LP_SIDE_COUNT; image++) {
        const lp_display *recorded = &image->display;
        if (recorded->white == 0) {
            continue;
        }
        if (pair->white > 0 && fabs(recorded->white / pair->white - 1) > SAME_WHITE) {
            return LP_FAIL(
                error,
                "%s records a white of %g but %s has %g, and different whites would hide a light that is too "
                "bright; render both with the same --white, or compare .exr files",
                image->path, recorded->white, holder ? holder : "--white", pair->white);
        }
        if (holder && recorded->tone_map != display->tone_map) {
            return LP_FAIL(error, "%s and %s have different tone maps; render both with one, or compare .exr files",
                           holder, image->path);
        }
        pair->white_source = holder            ? LP_WHITE_FROM_BOTH_PNGS
                             : pair->white > 0 ? pair->white_source
                                               : LP_WHITE_FROM_ONE_PNG;
        pair->white = recorded->white;
        display->tone_map = recorded->tone_map;
        holder = image->path;
    }
    display->white = pair->white;
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        if (!images[side].has_codes && pair->white == 0) {
            return LP_FAIL(error,
                           "%s records no white, so the values in %s cannot be set against its codes; give "
                           "--white, the value that it shows as full white",
                           images[!side].path, images[side].path);
        }
    }
    return true;
}

static bool turn_into_codes(lp_image *image, const lp_display *display, lp_error *error) {
    lp_arena scratch = {0};
    lp_screen_image screen;
    const bool is_done = lp_display_image(&scratch, image, display, &screen, error);
    for (size_t i = 0; is_done && i < 3 * lp_count_pixels(image); i++) {
        image->rgb[i] = (float)(LP_8_BIT_STEP * screen.codes[i]);
    }
    lp_release_arena(&scratch);
    return is_done;
}

/* It is the light that is scaled, not its code. */
static void scale_codes(lp_image *image, const lp_code_meaning meanings[], lp_tone_map tone_map, double factor) {
    const size_t count = factor == 1 ? 0 : 3 * lp_count_pixels(image);
#pragma omp parallel for if (count > 1 << 18)
    for (size_t i = 0; i < count; i++) {
        const double shown = lp_apply_tone_map(tone_map, factor * meanings[(int)image->rgb[i]].share);
        image->rgb[i] = (float)round(LP_FULL_CODE * lp_srgb_from_linear(shown));
    }
}

static bool pair_codes(lp_arena *arena, const lp_stored_image images[], const lp_pairing *pairing, lp_pair *pair,
                       lp_error *error) {
    lp_display display = {0};
    lp_code_meaning *meanings = LP_NEW(arena, lp_code_meaning, LP_FULL_CODE + 1, error);
    if (!meanings || !agree_on_display(images, pair, &display, error)) {
        return false;
    }
    for (int code = 0; code <= LP_FULL_CODE; code++) {
        const double shown = fmin(lp_linear_from_srgb(code / (double)LP_FULL_CODE), 1);
        meanings[code] = (lp_code_meaning){(float)shown, (float)lp_undo_tone_map(display.tone_map, shown)};
    }
    pair->code_meanings = meanings;
    pair->peak = LP_FULL_CODE;
    if (images[LP_TEST].has_codes) {
        scale_codes(&pair->sides[LP_TEST], meanings, display.tone_map, pairing->test_scale);
    } else {
        scale_values(&pair->sides[LP_TEST], pairing->test_scale);
    }
    /* Before the encoding, which makes NaN black and infinity white. */
    bool is_done = mark_pixels(arena, pairing->mask, pair, error);
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        is_done = is_done && (images[side].has_codes || turn_into_codes(&pair->sides[side], &display, error));
    }
    return is_done;
}

static lp_pair begin_pair(const lp_pairing *pairing) {
    return (lp_pair){.white = pairing->white,
                     .white_source = pairing->white > 0 ? pairing->white_source : LP_WHITE_UNKNOWN,
                     .test_scale = pairing->test_scale};
}

bool lp_pair_images(lp_arena *arena, const lp_stored_image images[LP_SIDE_COUNT], const lp_pairing *pairing,
                    lp_pair *pair, lp_error *error) {
    *pair = begin_pair(pairing);
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        pair->sides[side] = images[side].image;
        if (images[side].display.false_color) {
            return LP_FAIL(error, "%s: false colour does not hold the light; compare .exr files or ordinary PNGs",
                           images[side].path);
        }
    }
    const lp_image *reference = &images[LP_REFERENCE].image;
    if (!check_size(&images[LP_TEST], reference->width, reference->height, images[LP_REFERENCE].path, error) ||
        (pairing->mask && !lp_check_mask(pairing->mask, reference->width, reference->height, error))) {
        return false;
    }
    return images[LP_REFERENCE].has_codes || images[LP_TEST].has_codes ? pair_codes(arena, images, pairing, pair, error)
                                                                       : pair_values(arena, pairing, pair, error);
}

static bool is_same_point(const lp_sensor *a, const lp_sensor *b) {
    for (int axis = 0; axis < 3; axis++) {
        const double place = lp_vec3_at(a->position, axis);
        if (fabs(lp_vec3_at(b->position, axis) - place) > fmin(SAME_PLACE + 5e-6 * fabs(place), SAME_FAR_PLACE)) {
            return false;
        }
    }
    return lp_vec3_length(lp_vec3_subtract(lp_vec3_normalize(a->direction), lp_vec3_normalize(b->direction))) <=
           SAME_DIRECTION;
}

#define SENSOR_FORMAT "%.10g %.10g %.10g facing %.6g %.6g %.6g"
#define SENSOR_PARTS(s)                                                                                                \
    (s).position.x, (s).position.y, (s).position.z, (s).direction.x, (s).direction.y, (s).direction.z

static bool check_same_points(const lp_light_table *reference, const lp_light_table *test, lp_error *error) {
    if (reference->count != test->count) {
        return LP_FAIL(error, "%s has %zu rows but %s has %zu; they must be the same points in the same order",
                       test->name, test->count, reference->name, reference->count);
    }
    for (size_t i = 0; i < test->count; i++) {
        const lp_light_row *expected = &reference->rows[i];
        const lp_light_row *row = &test->rows[i];
        if (!is_same_point(&expected->sensor, &row->sensor)) {
            return LP_FAIL(error,
                           "%s:%zu: row %zu is at " SENSOR_FORMAT ", but in %s:%zu at " SENSOR_FORMAT
                           "; they must be the same points in the same order",
                           test->name, row->line_number, i + 1, SENSOR_PARTS(row->sensor), reference->name,
                           expected->line_number, SENSOR_PARTS(expected->sensor));
        }
    }
    return true;
}

/* Both are in order, so at the first place where they differ, the earlier corner is the one that the other lacks. */
static bool check_same_corners(const lp_light_table tables[], lp_error *error) {
    if (tables[LP_REFERENCE].is_gouraud != tables[LP_TEST].is_gouraud) {
        return LP_FAIL(error, "%s has polygons and corners but %s has points; give two of a kind",
                       tables[tables[LP_TEST].is_gouraud].name, tables[!tables[LP_TEST].is_gouraud].name);
    }
    for (size_t i = 0; i < tables[LP_REFERENCE].count || i < tables[LP_TEST].count; i++) {
        int64_t corners[LP_SIDE_COUNT];
        for (int side = 0; side < LP_SIDE_COUNT; side++) {
            const lp_light_row *rows = tables[side].rows;
            corners[side] = i < tables[side].count ? 4 * (int64_t)rows[i].polygon + rows[i].corner : INT64_MAX;
        }
        if (corners[LP_REFERENCE] != corners[LP_TEST]) {
            const int side = corners[LP_TEST] < corners[LP_REFERENCE];
            const lp_light_row *row = &tables[side].rows[i];
            return LP_FAIL(error, "%s:%zu: corner %d of polygon %d is not in %s; both count from 0", tables[side].name,
                           row->line_number, row->corner, row->polygon, tables[!side].name);
        }
    }
    return true;
}

bool lp_pair_tables(lp_arena *arena, const lp_light_table tables[LP_SIDE_COUNT], const lp_pairing *pairing,
                    lp_pair *pair, lp_error *error) {
    *pair = begin_pair(pairing);
    pair->tables = tables;
    const bool is_gouraud = tables[LP_REFERENCE].is_gouraud || tables[LP_TEST].is_gouraud;
    if (is_gouraud ? !check_same_corners(tables, error)
                   : !check_same_points(&tables[LP_REFERENCE], &tables[LP_TEST], error)) {
        return false;
    }
    if (is_gouraud && pair->white > 0) {
        return LP_FAIL(error, "--white: gouraud tables are compared in steps; leave it out");
    }
    pair->white = is_gouraud ? 1 : pair->white;
    const bool has_color = tables[LP_REFERENCE].has_color && tables[LP_TEST].has_color;
    for (int side = 0; side < LP_SIDE_COUNT; side++) {
        pair->sides[side] = (lp_image){(int)tables->count, 1, LP_NEW(arena, float, 3 * tables->count + 1, error)};
        if (!pair->sides[side].rgb) {
            return false;
        }
        for (size_t i = 0; i < tables->count; i++) {
            const lp_rgb color = tables[side].rows[i].color;
            const float channels[] = {(float)color.r, (float)color.g, (float)color.b};
            for (size_t channel = 0; channel < 3; channel++) {
                pair->sides[side].rgb[3 * i + channel] = has_color ? channels[channel] : (float)lp_luminance(color);
            }
        }
    }
    return pair_values(arena, pairing, pair, error);
}
