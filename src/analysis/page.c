/* report.html: the page in page/, with the report and the pictures' values put in. Its script draws the rest. */
#include <string.h>

#include "analysis/report.h"
#include "image/false_color.h"
#include "image/pack.h"

/* Made by page/embed.cmake. */
static const unsigned char PAGE[] = {
#include "page.inc"
};
static const char DATA_MARK[] = "<!-- data -->";

enum {
    MOST_CELLS = 960 * 540,
    FIRST_POWER = -8, /* of ten, where the histogram of errors starts */
    BINS_PER_DECADE = 4,
    BIN_COUNT = 9 * BINS_PER_DECADE
};

/* The 32-bit words kept for each cell. The test's are its bits less the reference's, which are nearly the same. */
enum {
    REFERENCE_WORDS = 0,
    TEST_WORDS = 3,
    HEAT_WORD = 6, /* one more than the ramp's step */
    PLACE_WORD,    /* which pixel of the cell this is */
    WORD_COUNT
};

/* A large picture is cut into square cells, and each is shown by its worst pixel. So no fault is averaged away, and
 * every value on the page is that of a real pixel. */
typedef struct grid {
    size_t step, columns, rows;
} grid;

static grid choose_grid(const lp_image *image) {
    grid cells = {0};
    do {
        cells.step++;
        cells.columns = ((size_t)image->width + cells.step - 1) / cells.step;
        cells.rows = ((size_t)image->height + cells.step - 1) / cells.step;
    } while (cells.columns * cells.rows > MOST_CELLS);
    return cells;
}

/* Folds the sign into the lowest bit, so that a small change either way leaves the high bytes 0. */
static uint32_t fold(uint32_t change) {
    return change << 1 ^ -(change >> 31);
}

static void describe_cell(const lp_finding *finding, const lp_display *scale, grid cells, size_t cell,
                          uint32_t words[]) {
    const lp_pair *pair = &finding->pair;
    const size_t width = (size_t)pair->sides->width;
    const size_t left = cell % cells.columns * cells.step;
    const size_t top = cell / cells.columns * cells.step;
    size_t worst = top * width + left;
    for (size_t y = top; y < top + cells.step && y < (size_t)pair->sides->height; y++) {
        for (size_t x = left; x < left + cells.step && x < width; x++) {
            worst = lp_pixel_error(pair, y * width + x) > lp_pixel_error(pair, worst) ? y * width + x : worst;
        }
    }
    memcpy(&words[REFERENCE_WORDS], &pair->sides[LP_REFERENCE].rgb[3 * worst], 3 * sizeof *words);
    memcpy(&words[TEST_WORDS], &pair->sides[LP_TEST].rgb[3 * worst], 3 * sizeof *words);
    for (int channel = 0; channel < 3; channel++) {
        words[TEST_WORDS + channel] = fold(words[TEST_WORDS + channel] - words[REFERENCE_WORDS + channel]);
    }
    words[HEAT_WORD] = (uint32_t)(1 + lp_find_ramp_step(scale, lp_pixel_heat(finding, worst)));
    words[PLACE_WORD] = (uint32_t)((worst / width - top) * cells.step + worst % width - left);
}

/* Each byte of each word gets a plane of its own, where like lies beside like, and then they are packed. A model's
 * cells without shadows follow those with them. */
static bool pack_cells(lp_arena *arena, const lp_report *report, grid cells, lp_bytes *packed, lp_error *error) {
    const size_t layer = cells.columns * cells.rows;
    const size_t count = report->model ? 2 * layer : layer;
    const size_t size = count * WORD_COUNT * 4;
    const size_t room = lp_packed_bound(size);
    uint8_t *planes = LP_NEW(arena, uint8_t, size, error);
    if (!planes || !(packed->data = LP_NEW(arena, char, room, error))) {
        return false;
    }
    const lp_display scale = lp_heat_scale(&report->finding);
    uint32_t before[3] = {0};
    for (size_t cell = 0; cell < count; cell++) {
        uint32_t words[WORD_COUNT];
        describe_cell(cell < layer ? &report->finding : &report->unshadowed, &scale, cells, cell % layer, words);
        for (int channel = 0; channel < 3; channel++) {
            const uint32_t change = words[REFERENCE_WORDS + channel] - before[channel];
            before[channel] += change;
            words[REFERENCE_WORDS + channel] = fold(change);
        }
        for (size_t byte = 0; byte < WORD_COUNT * 4; byte++) {
            planes[byte * count + cell] = (uint8_t)(words[byte / 4] >> 8 * (byte % 4));
        }
    }
    packed->size = lp_pack(planes, size, 3, packed->data, room);
    return packed->size > 0 || LP_FAIL(error, "out of memory while packing the report's pictures");
}

static char *to_base64(lp_arena *arena, lp_bytes bytes, lp_error *error) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *data = (const uint8_t *)bytes.data;
    const size_t length = (8 * bytes.size + 5) / 6;
    char *text = LP_NEW(arena, char, length + 4, error);
    for (size_t i = 0; text && i < (length + 3) / 4 * 4; i++) {
        const size_t at = 6 * i / 8;
        const int two_bytes = (at < bytes.size ? data[at] << 8 : 0) | (at + 1 < bytes.size ? data[at + 1] : 0);
        text[i] = (char)(i < length ? digits[two_bytes >> (10 - 6 * i % 8) & 63] : '=');
    }
    return text;
}

/* Of every compared pixel's error. The first and last bins take what lies beyond them, but 0 is counted apart. */
static void add_histogram(const lp_pair *pair, cJSON *view) {
    int counts[BIN_COUNT] = {0};
    int equal = 0;
    for (size_t pixel = 0; pixel < lp_count_pixels(pair->sides); pixel++) {
        const double share = lp_pixel_error(pair, pixel) / pair->peak;
        equal += share == 0;
        if (share > 0) {
            counts[(int)fmax(fmin((log10(share) - FIRST_POWER) * BINS_PER_DECADE, BIN_COUNT - 1), 0)]++;
        }
    }
    cJSON *histogram = cJSON_AddObjectToObject(view, "histogram");
    cJSON_AddNumberToObject(histogram, "firstPower", FIRST_POWER);
    cJSON_AddNumberToObject(histogram, "binsPerDecade", BINS_PER_DECADE);
    cJSON_AddNumberToObject(histogram, "equal", equal);
    cJSON_AddItemToObject(histogram, "counts", cJSON_CreateIntArray(counts, BIN_COUNT));
}

static bool describe_view(lp_arena *arena, const lp_report *report, grid cells, lp_bytes *text, lp_error *error) {
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "step", (double)cells.step);
    const lp_display scale = lp_heat_scale(&report->finding);
    cJSON_AddNumberToObject(view, "heatTop", scale.white);
    cJSON_AddNumberToObject(view, "heatDecades", scale.decades);
    cJSON_AddBoolToObject(view, "heatIsFlip", report->finding.heat_map == LP_MAP_FLIP);
    cJSON *ramp = cJSON_AddArrayToObject(view, "heatColors");
    for (int step = -1; step <= LP_RAMP_STEPS; step++) {
        const lp_screen_color color = lp_ramp_color(step);
        cJSON_AddItemToArray(ramp, cJSON_CreateIntArray((int[]){color.codes[0], color.codes[1], color.codes[2]}, 3));
    }
    add_histogram(&report->finding.pair, view);
    return lp_finish_json(arena, view, text, error);
}

/* Without a "<", no name can end the script element that holds it. Raw tabs and new lines are only layout. */
static char *escape_json(lp_arena *arena, lp_bytes json, lp_error *error) {
    char *text = LP_NEW(arena, char, 6 * json.size + 1, error);
    char *end = text;
    for (const char *at = json.data; text && *at; at++) {
        if (*at == '<') {
            end = stpcpy(end, "\\u003c");
        } else if (*at != '\t' && *at != '\n') {
            *end++ = *at;
        }
    }
    return text;
}

bool lp_encode_page(lp_arena *arena, const lp_report *report, lp_bytes json, lp_bytes *html, lp_error *error) {
    const grid cells = choose_grid(report->finding.pair.sides);
    lp_arena scratch = {0};
    lp_bytes packed;
    lp_bytes view;
    *html = (lp_bytes){0};
    if (pack_cells(&scratch, report, cells, &packed, error) && describe_view(&scratch, report, cells, &view, error)) {
        const char *parts[] = {escape_json(&scratch, json, error), escape_json(&scratch, view, error),
                               to_base64(&scratch, packed, error)};
        const char *page = (const char *)PAGE;
        const char *mark = strstr(page, DATA_MARK);
        html->data = !parts[0] || !parts[1] || !parts[2]
                         ? NULL
                         : lp_format(arena, error,
                                     "%.*s<script type=\"application/json\" id=\"report\">%s</script>\n"
                                     "<script type=\"application/json\" id=\"view\">%s</script>\n"
                                     "<script type=\"text/plain\" id=\"cells\">%s</script>%s",
                                     (int)(mark - page), page, parts[0], parts[1], parts[2], mark + strlen(DATA_MARK));
        html->size = html->data ? strlen(html->data) : 0;
    }
    lp_release_arena(&scratch);
    return html->data != NULL;
}
