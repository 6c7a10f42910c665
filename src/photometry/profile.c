#include "photometry/profile.h"

#include <string.h>

#include "photometry/reader.h"
#include "photometry/table.h"

enum {
    MOST_BYTES = 32 << 20
};

/* The contents decide, so a misnamed file is read rightly. The extension breaks a tie. */
static bool read_either_format(lp_profile_reader *reader, lp_profile *profile) {
    const char *extension = lp_path_extension(reader->path);
    const bool named_eulumdat = strcasecmp(extension, ".ldt") == 0;
    const bool lm63 = lp_is_lm63(reader->rest);
    const bool eulumdat = lp_is_eulumdat(reader->rest);
    if (!lm63 && !eulumdat && !named_eulumdat && strcasecmp(extension, ".ies") != 0) {
        return LP_FAIL(reader->error, "neither an LM-63 (.ies) file, which has a TILT= line, nor EULUMDAT (.ldt)");
    }
    return (lm63 == eulumdat ? named_eulumdat : eulumdat) ? lp_read_eulumdat(reader, profile)
                                                          : lp_read_lm63(reader, profile);
}

static int line_number(lp_span text, const char *place) {
    int number = 1;
    for (lp_span line; lp_take_line(&text, &line) && line.end < place;) {
        number++;
    }
    return number;
}

bool lp_read_profile(lp_arena *arena, const char *path, lp_profile *profile, lp_error *error) {
    lp_span text;
    if (!lp_read_text(arena, path, MOST_BYTES, &text, error)) {
        return false;
    }
    *profile = (lp_profile){0};
    lp_profile_reader reader = {.arena = arena, .error = error, .path = path, .rest = text};
    if (!read_either_format(&reader, profile) || !lp_unfold_profile(arena, profile, error)) {
        return reader.place ? LP_FAIL_IN(error, "%s:%d", path, line_number(text, reader.place))
                            : LP_FAIL_IN(error, "%s", path);
    }
    return lp_measure_profile(arena, profile, error) || LP_FAIL_IN(error, "%s", path);
}
