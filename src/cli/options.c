#include "cli/options.h"

#include "analysis/finding.h"
#include "analysis/sweep/search.h"
#include "base/numbering.h"

const char *const LP_CPU_LEVEL_NAMES[3] = {
    [LP_CPU_BASELINE] = "baseline", [LP_CPU_AVX2] = "avx2", [LP_CPU_AVX512] = "avx512"};
static const char *const QUANTITY_NAMES[] = {[LP_LUMINANCE] = "luminance", [LP_ILLUMINANCE] = "illuminance"};
static const char *const ESTIMATOR_NAMES[] = {[LP_TUNED] = "tuned", [LP_PLAIN] = "plain"};
static const char *const HEAT_MAP_NAMES[] = {[LP_MAP_ERROR] = "error", [LP_MAP_FLIP] = "flip"};
static const char *const AUTO[] = {"auto"};
static const char *const BEST[] = {"best"};

#define AT(field) .offset = offsetof(lp_arguments, field)
#define ONE_OF(names) .words = (names), .word_count = LP_COUNT_OF(names)
#define TEXTURE_OPTIONS (LP_IES_INFO_OPTIONS | LP_IES_BAKE_OPTIONS)

static const lp_option OPTIONS[] = {
    {"output", 'o', LP_RENDER_OPTIONS, "FILE", "a .png, .exr, .pfm or .hdr to write; repeatable", LP_TAKES_OUTPUT,
     AT(outputs)},
    {"output", 'o', LP_DIFF_OPTIONS, "FILE", "a .png to write the heat map to", LP_TAKES_OUTPUT, AT(outputs)},
    {"output", 'o', LP_COMPARE_OPTIONS | LP_EXPORT_OPTIONS, "DIR", "the folder to write into; it is made if need be",
     LP_TAKES_OUTPUT, AT(outputs)},
    {"fail-above", 0, LP_JUDGING_OPTIONS, "METRIC=X",
     "exit 1 past X in rmse, max_abs, bias, rel_mse or flip; repeatable", LP_TAKES_LIMIT, AT(limits), 0, 1e300,
     ONE_OF(LP_METRIC_NAMES)},
    {"output", 'o', LP_SWEEP_OPTIONS, "DIR", "a folder for each light's plot and worst points", LP_TAKES_OUTPUT,
     AT(outputs)},
    {"backend", 0, LP_SWEEP_OPTIONS, "NAME", "saturn (default), realtime, or the path of a plug-in", LP_TAKES_BACKEND,
     AT(backend), ONE_OF(LP_BACKEND_NAMES)},
    {"light", 0, LP_SWEEP_OPTIONS, "NAME", "only this one, by name or by number from 1", LP_TAKES_NAME, AT(light)},
    {"every-light", 0, LP_SWEEP_OPTIONS, "", "also those that differ from another only in position", LP_TAKES_NOTHING,
     AT(every_light)},
    {"distance", 0, LP_SWEEP_OPTIONS, "NEAR:FAR", "metres from the light (0.001:100000)", LP_TAKES_INTERVAL,
     AT(distances), 1e-9, 1e11},
    {"tolerance", 0, LP_SWEEP_OPTIONS, "SHARE", "the error that is still safe (0.01, which is 1%)", LP_TAKES_NUMBER,
     AT(tolerance), 1e-4, 1},
    {"points", 0, LP_SWEEP_OPTIONS, "N", "about how many to try (100000; fewer where light is sampled)",
     LP_TAKES_WHOLE_NUMBER, AT(points), 1000, 1e7},
    {"samples", 0, LP_SWEEP_OPTIONS, "N", "the most for a point whose light is sampled (1024)", LP_TAKES_WHOLE_NUMBER,
     AT(samples), 1024, LP_MAX_SAMPLES},
    {"bounces", 0, LP_SWEEP_OPTIONS, "0", "only direct light is swept", LP_TAKES_BOUNCES, AT(bounces), 0,
     LP_MAX_BOUNCES},
    {"fail-above", 0, LP_SWEEP_OPTIONS, "METRIC=X",
     "exit 1 past X in max_abs, max_rel, overflows, rmse, bias or rel_mse", LP_TAKES_LIMIT, AT(limits), 0, 1e300,
     ONE_OF(LP_SWEEP_METRIC_NAMES)},
    {"alone", 0, LP_SENSOR_OPTIONS, "LIGHT", "only this light, without the shapes, as sweep reads it", LP_TAKES_NAME,
     AT(light)},
    {"json", 0, LP_SWEEP_OPTIONS | LP_JUDGING_OPTIONS | LP_BENCH_OPTIONS, "", "print JSON in place of the table",
     LP_TAKES_NOTHING, AT(json)},
    {"mask", 0, LP_JUDGING_OPTIONS, "IMAGE", "compare only where this picture is white", LP_TAKES_PATH, AT(mask)},
    {"test-scale", 0, LP_JUDGING_OPTIONS, "K", "multiply the test's light by K first", LP_TAKES_NUMBER, AT(test_scale),
     1e-30, 1e30},
    {"ppd", 0, LP_JUDGING_OPTIONS, "N", "pixels per degree of view, for FLIP (67: a 4K monitor)", LP_TAKES_NUMBER,
     AT(pixels_per_degree), 1, 1000},
    {"map", 0, LP_JUDGING_OPTIONS, "NAME", "what the heat map shows: error (default) or flip", LP_TAKES_WORD,
     AT(heat_map), ONE_OF(HEAT_MAP_NAMES)},
    {"size", 0, LP_PICTURE_OPTIONS | LP_BENCH_OPTIONS, "WxH", "pixels, in place of the scene's", LP_TAKES_SIZE,
     AT(width)},
    {"size", 0, LP_EXPORT_OPTIONS, "WxH", "pixels; default: the scene's, shrunk to fit 320x224", LP_TAKES_SIZE,
     AT(width)},
    {"samples", 0, LP_EXPORT_OPTIONS, "N", "for each pixel (1)", LP_TAKES_WHOLE_NUMBER, AT(samples), 1, LP_MAX_SAMPLES},
    {"corner-samples", 0, LP_EXPORT_OPTIONS, "N", "for the baked light of a corner (1024)", LP_TAKES_WHOLE_NUMBER,
     AT(corner_samples), 1, LP_MAX_SAMPLES},
    {"camera", 0, LP_CAMERA_OPTIONS, "NAME", "one of a glTF's cameras, by its name or its number from 1", LP_TAKES_NAME,
     AT(camera)},
    {"simplify", 0, LP_TRACING_OPTIONS | LP_EXPORT_OPTIONS, "",
     "no gloss, glow or clipping planes, so that a glTF suits saturn", LP_TAKES_NOTHING, AT(simplify)},
    {"view-file", 0, LP_CAMERA_OPTIONS, "FILE", "a Radiance view, in place of the scene's camera", LP_TAKES_PATH,
     AT(view_file)},
    {"frame", 0, LP_TRACING_OPTIONS | LP_EXPORT_OPTIONS, "N", "of textures that are sequences; default: the first",
     LP_TAKES_WHOLE_NUMBER, AT(frame), 0, LP_LAST_FRAME},
    {"frames", 0, LP_RENDER_OPTIONS, "A:B", "render each of these frames; #### in an output is its number",
     LP_TAKES_RANGE, AT(frames), 0, LP_LAST_FRAME},
    {"white", 0, LP_PICTURE_OPTIONS | LP_DIFF_OPTIONS | LP_EXPORT_OPTIONS, "V", "the value that stands for full white",
     LP_TAKES_NUMBER, AT(white), 1e-30, 1e30},
    {"checkpoint", 0, LP_RENDER_OPTIONS, "FILE", "save the render here as it goes, and resume from it", LP_TAKES_PATH,
     AT(checkpoint)},
    {"false-color", 0, LP_PICTURE_OPTIONS, "", "draw PNGs in false colour, with a scale", LP_TAKES_NOTHING,
     AT(false_color)},
    {"time-limit", 0, LP_PICTURE_OPTIONS, "SECONDS", "stop sampling by then", LP_TAKES_NUMBER, AT(time_limit), 1e-6,
     1e9},
    {"samples", 0, LP_PICTURE_OPTIONS | LP_BENCH_OPTIONS, "N", "for each pixel", LP_TAKES_WHOLE_NUMBER, AT(samples), 1,
     LP_MAX_SAMPLES},
    {"quantity", 0, LP_PICTURE_OPTIONS, "NAME", "luminance (default) or illuminance", LP_TAKES_WORD, AT(quantity),
     ONE_OF(QUANTITY_NAMES)},
    {"precision", 0, LP_SENSOR_OPTIONS, "P", "the relative standard error to aim for (0.001)", LP_TAKES_NUMBER,
     AT(precision), 1e-9, 1},
    {"samples", 0, LP_SENSOR_OPTIONS, "N", "the most for each point (16777216)", LP_TAKES_WHOLE_NUMBER, AT(samples), 1,
     LP_MAX_SAMPLES},
    {"quantity", 0, LP_SENSOR_OPTIONS, "NAME", "illuminance (default) or luminance", LP_TAKES_WORD, AT(quantity),
     ONE_OF(QUANTITY_NAMES)},
    {"bounces", 0, LP_COMPARE_OPTIONS, "0", "only direct light is compared", LP_TAKES_BOUNCES, AT(bounces), 0,
     LP_MAX_BOUNCES},
    {"bounces", 0, LP_BACKEND_OPTIONS | LP_BENCH_OPTIONS, "N", "0 for direct light, or unlimited", LP_TAKES_BOUNCES,
     AT(bounces), 0, LP_MAX_BOUNCES},
    {"rays", 0, LP_BENCH_OPTIONS, "N", "about how many shadow rays to time (2097152)", LP_TAKES_WHOLE_NUMBER, AT(rays),
     1, 1e8},
    {"seed", 0, LP_TRACING_OPTIONS | LP_EXPORT_OPTIONS, "N", "another seed gives independent noise",
     LP_TAKES_WHOLE_NUMBER, AT(seed), 0, UINT32_MAX},
    {"threads", 0, LP_IES_BAKE_OPTIONS | LP_TRACING_OPTIONS | LP_DIFF_OPTIONS, "N", "default: one for each core",
     LP_TAKES_WHOLE_NUMBER, AT(threads), 1, LP_MAX_THREADS},
    {"backend", 0, LP_BACKEND_OPTIONS, "NAME", "reference (default), saturn, realtime, or the path of a plug-in",
     LP_TAKES_BACKEND, AT(backend), ONE_OF(LP_BACKEND_NAMES)},
    {"backend", 0, LP_COMPARE_OPTIONS, "NAME", "saturn (default), realtime, or the path of a plug-in", LP_TAKES_BACKEND,
     AT(backend), ONE_OF(LP_BACKEND_NAMES)},
    {"gouraud", 0, LP_BACKEND_OPTIONS | LP_COMPARE_OPTIONS, "", "light only polygon corners, as the Saturn's VDP1 does",
     LP_TAKES_NOTHING, AT(gouraud)},
    {"white", 0, LP_SENSOR_OPTIONS, "V", "with --gouraud: 16 steps are pi x V lux", LP_TAKES_NUMBER, AT(white), 1e-30,
     1e30},
    {"estimator", 0, LP_BACKEND_OPTIONS | LP_BENCH_OPTIONS, "NAME", "tuned (default), or plain as a slow cross-check",
     LP_TAKES_WORD, AT(estimator), ONE_OF(ESTIMATOR_NAMES)},
    {"cpu", 0, LP_TRACING_OPTIONS, "LEVEL", "baseline, avx2 or avx512; default: the best there is", LP_TAKES_WORD,
     AT(cpu_level), ONE_OF(LP_CPU_LEVEL_NAMES)},
    {"file", 'f', LP_CAL_OPTIONS, "FILE", "a .cal file to read; repeatable", LP_TAKES_CAL_TEXT, AT(cal_texts)},
    {"define", 'e', LP_CAL_OPTIONS, "DEFINITIONS", "such as 'a = 2; f(x) = a * x'; repeatable", LP_TAKES_CAL_TEXT,
     AT(cal_texts)},
    {"output", 'o', LP_IES_PLOT_OPTIONS | LP_IES_BAKE_OPTIONS, "FILE", "the .png to write", LP_TAKES_OUTPUT,
     AT(outputs)},
    {"json", 0, TEXTURE_OPTIONS, "", "print JSON in place of the table", LP_TAKES_NOTHING, AT(json)},
    {"size", 0, TEXTURE_OPTIONS | LP_IES_PLOT_OPTIONS, "WxH", "of the texture (128x128) or the plot (900x900)",
     LP_TAKES_SIZE, AT(width)},
    {"plane", 0, LP_IES_PLOT_OPTIONS, "C", "a third plane to draw, in place of the peak's", LP_TAKES_NUMBER, AT(plane),
     0, 360},
    {"map", 0, TEXTURE_OPTIONS, "NAME", "octahedral (default) or spherical", LP_TAKES_WORD, AT(bake.layout.map),
     ONE_OF(LP_BAKE_MAP_NAMES)},
    {"blur", 0, TEXTURE_OPTIONS, "DEGREES", "the blur's radius (3)", LP_TAKES_NUMBER, AT(bake.blur_radius), 0,
     LP_MOST_BLUR_RADIUS},
    {"theta-min", 0, TEXTURE_OPTIONS, "DEGREES", "keep light from this angle off the aim (0)", LP_TAKES_NUMBER,
     AT(bake.theta_min), 0, 180},
    {"theta-max", 0, TEXTURE_OPTIONS, "DEGREES", "to this one (180)", LP_TAKES_NUMBER, AT(bake.theta_max), 0, 180},
    {"phi-min", 0, TEXTURE_OPTIONS, "DEGREES", "keep light from this angle round the aim (0)", LP_TAKES_NUMBER,
     AT(bake.phi_min), -360, 360},
    {"phi-max", 0, TEXTURE_OPTIONS, "DEGREES", "to this one (360)", LP_TAKES_NUMBER, AT(bake.phi_max), -360, 360},
    {"edge-fade", 0, TEXTURE_OPTIONS, "DEGREES", "how far light fades past those; auto (default) is one texel",
     LP_TAKES_NUMBER_OR_WORD, AT(bake.edge_fade), LP_AUTOMATIC_FADE, 180, ONE_OF(AUTO)},
    {"scale", 0, LP_IES_BAKE_OPTIONS, "S", "enlarge the map (1); best chooses the rotation too",
     LP_TAKES_NUMBER_OR_WORD, AT(bake.layout.scale), LP_LEAST_BAKE_SCALE, LP_MOST_BAKE_SCALE, ONE_OF(BEST)},
    {"rotate", 0, LP_IES_BAKE_OPTIONS, "", "turn the map by 45 degrees, so that the front half fills it",
     LP_TAKES_NOTHING, AT(bake.layout.is_rotated)},
    {"quiet", 'q', LP_TRACING_OPTIONS, "", "no progress bar", LP_TAKES_NOTHING, AT(quiet)},
    {"help", 'h', LP_ALL_OPTIONS, "", "show this", LP_TAKES_NOTHING, AT(help)},
};

_Static_assert(LP_COUNT_OF(OPTIONS) <= LP_MOST_OPTIONS, "the parser has room for every option");

const lp_option *lp_next_option(const lp_command *command, const lp_option *previous) {
    for (const lp_option *option = previous ? previous + 1 : OPTIONS; option < OPTIONS + LP_COUNT_OF(OPTIONS);
         option++) {
        if (option->group & command->option_groups) {
            return option;
        }
    }
    return NULL;
}
