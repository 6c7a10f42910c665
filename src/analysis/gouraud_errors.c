#include "analysis/gouraud_errors.h"

#include <stdlib.h>

#include "analysis/corner_errors.h"
#include "scene/simplify.h"

static const char *const PORT_CAUSES[] = {"interpolation", "rounding", "arithmetic", "visibility", "total"};
static const char *const MODEL_CAUSES[] = {"interpolation", "rounding", "model", "shadows", "total"};

enum {
    MOST_PROBES = 1 << 17,
    PROBE_SAMPLES = 256,
    LATTICE_CELLS = 1 << (LP_MOST_CUTS - 1), /* along a polygon, at the finest cut */
    LATTICE_SIDE = LATTICE_CELLS + 1,
    LATTICE_SIZE = LATTICE_SIDE * LATTICE_SIDE
};

typedef struct inquiry {
    lp_arena scratch;
    lp_arena *arena; /* for the results */
    const lp_control *control;
    lp_settings settings[LP_SIDE_COUNT];
    lp_stage stage;
    lp_lit_level lit[LP_SIDE_COUNT], unshadowed[LP_SIDE_COUNT];
    sp_gouraud_table *unflipped; /* the test's tables, with the reference's entry where a shadow flipped */
    const lp_view_pixel **probes;
    size_t *lattices;     /* for each polygon: where its lattice is among the readings, or 0 if it has none */
    lp_reading *readings; /* for each probe, and then the lattices */
    lp_gouraud_errors *errors;
    lp_model_errors *model;
} inquiry;

static bool light_sides(inquiry *job, lp_stage *stage, lp_lit_level lit[], lp_error *error) {
    return lp_light_level(&job->scratch, stage, &job->settings[LP_REFERENCE], job->control, &lit[LP_REFERENCE],
                          error) &&
           lp_light_level(&job->scratch, stage, &job->settings[LP_TEST], job->control, &lit[LP_TEST], error);
}

static int read_corner(const lp_lit_level *lit, size_t corner, int channel) {
    return lp_entry_channel(lit->tables[corner / 4].corners[corner % 4], channel);
}

static int count_steps_apart(const lp_lit_level lit[], size_t corner) {
    int most = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int gap =
            abs(read_corner(&lit[LP_TEST], corner, channel) - read_corner(&lit[LP_REFERENCE], corner, channel));
        most = gap > most ? gap : most;
    }
    return most;
}

static double find_corner_error(const inquiry *job, const lp_lit_level *lit, size_t corner) {
    double most = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double exact = lp_exact_entry(job->stage.level.scene, lit[LP_REFERENCE].steps[corner], channel);
        most = fmax(most, fabs(read_corner(&lit[LP_TEST], corner, channel) - exact));
    }
    return most;
}

static bool light_without_shadows(inquiry *job, lp_error *error) {
    lp_stage stage = job->stage;
    lp_scene scene;
    stage.level.scene = &scene;
    return lp_switch_off_shadows(&job->scratch, job->stage.level.scene, &scene, error) &&
           light_sides(job, &stage, job->unshadowed, error);
}

/* A corner's shadow flipped if it is more wrong than rounding can make it, but not with shadows off. Where light
 * is baked before the library adds its own, it is rounded twice. */
static bool compare_corners(inquiry *job, lp_error *error) {
    const double rounding = 0.55, two_roundings = 1.05;
    lp_gouraud_errors *errors = job->errors;
    for (size_t i = 0; i < 4 * errors->polygon_count; i++) {
        const double steps = find_corner_error(job, job->lit, i);
        const bool differs = count_steps_apart(job->lit, i) > 0, is_suspect = differs && steps > rounding;
        if (is_suspect && !job->unshadowed->tables && !light_without_shadows(job, error)) {
            return false;
        }
        const double otherwise = is_suspect ? find_corner_error(job, job->unshadowed, i) : steps;
        const bool is_flipped = is_suspect && otherwise <= (steps > two_roundings ? two_roundings : rounding);
        job->unflipped[i / 4].corners[i % 4] =
            job->lit[is_flipped ? LP_REFERENCE : LP_TEST].tables[i / 4].corners[i % 4];
        errors->differing_corners += differs;
        errors->flipped_corners += is_flipped;
        if (!is_flipped && steps > errors->worst_steps) {
            errors->worst_steps = steps;
            errors->worst_corner = i;
        }
    }
    return true;
}

static bool compare_model_corners(inquiry *job, lp_error *error) {
    const size_t count = 4 * job->errors->polygon_count;
    double(*shadow_errors)[3] = lp_allocate(&job->scratch, count, sizeof *shadow_errors, error);
    if (!shadow_errors || !light_without_shadows(job, error) || !compare_corners(job, error) ||
        !lp_find_corner_errors(job->arena, &job->stage, &job->settings[LP_TEST], job->control, job->model,
                               shadow_errors, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        long entry = 0x8000;
        for (int channel = 0; channel < 3; channel++) {
            const double steps = read_corner(&job->lit[LP_TEST], i, channel) - shadow_errors[i][channel];
            entry |= lround(fmin(fmax(steps, 0), LP_TOP_STEP)) << 5 * channel;
        }
        job->unflipped[i / 4].corners[i % 4] = (uint16_t)entry;
    }
    return true;
}

/* Every covered pixel of a small picture, or an even grid of a large one's. Returns how many polygons they see. */
static size_t choose_probes(inquiry *job) {
    const lp_scene *scene = job->stage.level.scene;
    const size_t width = (size_t)scene->image.width, height = (size_t)scene->image.height;
    size_t stride = 1;
    while (((width + stride - 1) / stride) * ((height + stride - 1) / stride) > MOST_PROBES) {
        stride++;
    }
    size_t seen = 0;
    for (size_t row = 0; row < height; row += stride) {
        for (size_t column = 0; column < width; column += stride) {
            const lp_view_pixel *pixel = &job->stage.pixels[row * width + column];
            if (pixel->is_covered) {
                job->probes[job->errors->probe_count++] = pixel;
                seen += !job->lattices[pixel->place.polygon];
                job->lattices[pixel->place.polygon] = 1;
            }
        }
    }
    return seen;
}

static bool read_probes(inquiry *job, lp_error *error) {
    lp_gouraud_errors *errors = job->errors;
    const size_t lattice_places = choose_probes(job) * LATTICE_SIZE;
    errors->cut_count = lattice_places <= MOST_PROBES ? LP_MOST_CUTS : 1;
    const size_t most = errors->probe_count + (errors->cut_count > 1 ? lattice_places : 0);
    lp_place *places = LP_NEW(&job->scratch, lp_place, most, error);
    if (!places || !(job->readings = LP_NEW(&job->scratch, lp_reading, most, error))) {
        return false;
    }
    size_t count = 0;
    for (; count < errors->probe_count; count++) {
        places[count] = job->probes[count]->place;
    }
    for (uint32_t polygon = 0; count < most; polygon++) {
        job->lattices[polygon] *= count;
        for (int i = 0; job->lattices[polygon] && i < LATTICE_SIZE; i++) {
            const int row = i / LATTICE_SIDE;
            places[count++] =
                (lp_place){polygon, (float)(i % LATTICE_SIDE) / LATTICE_CELLS, (float)row / LATTICE_CELLS};
        }
    }
    lp_settings settings = job->settings[LP_REFERENCE];
    settings.estimator = LP_TUNED;
    settings.samples = PROBE_SAMPLES;
    return count == 0 || lp_light_places(&job->stage, &settings, job->control, places, count, job->readings, error);
}

static double interpolate_corners(const inquiry *job, const lp_view_pixel *pixel, int channel) {
    const lp_rgb *steps = &job->lit[LP_REFERENCE].steps[4 * (size_t)pixel->place.polygon];
    double entry = 0;
    for (int corner = 0; corner < 4; corner++) {
        entry += lp_corner_weight(pixel->across, pixel->up, corner) *
                 lp_exact_entry(job->stage.level.scene, steps[corner], channel);
    }
    return entry;
}

/* As if the polygon were cut into `cells` each way. */
static double interpolate_lattice(const inquiry *job, lp_place place, int cells, int channel) {
    const lp_reading *lattice = &job->readings[job->lattices[place.polygon]];
    const double across = (double)place.across * cells, up = (double)place.up * cells;
    const int column = (int)fmin(across, cells - 1), row = (int)fmin(up, cells - 1);
    double entry = 0;
    for (int corner = 0; corner < 4; corner++) {
        const lp_place offset = lp_corner_place(0, corner);
        const int point = ((row + (int)offset.up) * LATTICE_SIDE + column + (int)offset.across) * LATTICE_CELLS / cells;
        entry += lp_corner_weight(across - column, up - row, corner) *
                 lp_exact_entry(job->stage.level.scene, lattice[point].value, channel);
    }
    return entry;
}

/* Until `finish`, the rmse is a mean square. */
static void tally(lp_error_size *size, double error, double share) {
    *size = (lp_error_size){size->rmse + share * error * error, fmax(size->max_abs, fabs(error)),
                            size->bias + share * error};
}

static void finish(lp_error_size sizes[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        sizes[i].rmse = sqrt(sizes[i].rmse);
    }
}

/* Adds each polygon's part in the mean square of interpolation to `squares`. */
static void tally_probes(const inquiry *job, double squares[]) {
    lp_gouraud_errors *errors = job->errors;
    for (size_t i = 0; i < 3 * errors->probe_count; i++) {
        const double share = 1 / (3 * (double)errors->probe_count);
        const lp_view_pixel *pixel = job->probes[i / 3];
        const lp_reading *reading = &job->readings[i / 3];
        const int channel = (int)(i % 3), texel = pixel->texel[channel];
        const double shown[] = {lp_shade_texel(texel, lp_exact_entry(job->stage.level.scene, reading->value, channel)),
                                lp_shade_texel(texel, interpolate_corners(job, pixel, channel)),
                                lp_draw_channel(pixel, job->lit[LP_REFERENCE].tables, channel),
                                lp_draw_channel(pixel, job->unflipped, channel),
                                lp_draw_channel(pixel, job->lit[LP_TEST].tables, channel)};
        for (lp_gouraud_cause cause = 0; cause < LP_GOURAUD_ALL; cause++) {
            tally(&errors->causes[cause], shown[cause + 1] - shown[cause], share);
        }
        tally(&errors->causes[LP_GOURAUD_ALL], shown[LP_GOURAUD_ALL] - shown[0], share);
        for (size_t cut = 1; cut < errors->cut_count; cut++) {
            const double entry = interpolate_lattice(job, pixel->place, 1 << cut, channel);
            tally(&errors->cuts[cut], lp_shade_texel(texel, entry) - shown[0], share);
        }
        squares[pixel->place.polygon] += share * (shown[1] - shown[0]) * (shown[1] - shown[0]);
        const bool is_clamped = shown[0] == 0 || shown[0] == LP_TOP_STEP;
        errors->noise += is_clamped ? 0 : share * reading->standard_error * reading->standard_error;
    }
    errors->cuts[0] = errors->causes[LP_GOURAUD_INTERPOLATION];
    errors->noise = sqrt(errors->noise);
    finish(errors->causes, LP_GOURAUD_CAUSE_COUNT);
    finish(errors->cuts, errors->cut_count);
}

static void list_coarse_polygons(const lp_level *level, double squares[], lp_gouraud_errors *errors) {
    while (errors->coarse_count < LP_MOST_COARSE_POLYGONS) {
        size_t worst = 0;
        for (size_t i = 0; i < level->polygon_count; i++) {
            worst = squares[i] > squares[worst] ? i : worst;
        }
        if (squares[worst] == 0) {
            return;
        }
        errors->coarse[errors->coarse_count++] =
            (lp_coarse_polygon){worst, (size_t)(level->cells[worst].patch->shape - level->scene->shapes),
                                lp_find_spot(level, (lp_place){(uint32_t)worst, 0.5F, 0.5F}).position,
                                lp_longest_edge(level, worst), squares[worst] / pow(errors->cuts[0].rmse, 2)};
        squares[worst] = 0;
    }
}

static bool find_causes(inquiry *job, lp_error *error) {
    const lp_level *level = &job->stage.level;
    *job->errors = (lp_gouraud_errors){.cause_names = job->model ? MODEL_CAUSES : PORT_CAUSES,
                                       .white = job->stage.white,
                                       .polygon_count = level->polygon_count};
    for (size_t i = 0; i < level->polygon_count; i++) {
        job->errors->longest_edge = fmax(job->errors->longest_edge, lp_longest_edge(level, i));
    }
    double *squares = LP_NEW(&job->scratch, double, level->polygon_count, error);
    job->unflipped = LP_NEW(&job->scratch, sp_gouraud_table, level->polygon_count, error);
    job->lattices = LP_NEW(&job->scratch, size_t, level->polygon_count, error);
    job->probes = LP_NEW(&job->scratch, const lp_view_pixel *, MOST_PROBES, error);
    if (!squares || !job->unflipped || !job->lattices || !job->probes ||
        !(job->model ? compare_model_corners : compare_corners)(job, error) || !read_probes(job, error)) {
        return false;
    }
    tally_probes(job, squares);
    list_coarse_polygons(level, squares, job->errors);
    return true;
}

static bool draw(const inquiry *job, const lp_lit_level *lit, lp_image *image, lp_error *error) {
    const lp_scene *scene = job->stage.level.scene;
    if (!lp_create_image(job->arena, scene->image.width, scene->image.height, image, error)) {
        return false;
    }
    lp_draw_level(job->stage.pixels, lit->tables, job->stage.white, image);
    return true;
}

bool lp_find_gouraud_errors(lp_arena *arena, const lp_scene *scene, const lp_settings *settings,
                            const lp_control *control, lp_attribution *pictures, lp_gouraud_errors *errors,
                            lp_model_errors *model, lp_error *error) {
    inquiry job = {
        .arena = arena, .control = control, .settings = {*settings, *settings}, .errors = errors, .model = model};
    job.settings[LP_REFERENCE].backend = NULL;
    job.settings[LP_REFERENCE].estimator = model ? LP_TUNED : LP_PLAIN;
    *pictures = (lp_attribution){.samples = settings->samples};
    const bool is_done =
        lp_stage_level(&job.scratch, scene, settings->threads, &job.stage, error) &&
        light_sides(&job, &job.stage, job.lit, error) && find_causes(&job, error) &&
        draw(&job, &job.lit[LP_REFERENCE], &pictures->reference, error) &&
        draw(&job, &job.lit[LP_TEST], &pictures->test, error) &&
        (!model || (draw(&job, &job.unshadowed[LP_REFERENCE], &model->unshadowed[LP_REFERENCE], error) &&
                    draw(&job, &job.unshadowed[LP_TEST], &model->unshadowed[LP_TEST], error)));
    pictures->status = job.lit[LP_TEST].status;
    lp_release_arena(&job.scratch);
    return is_done;
}
