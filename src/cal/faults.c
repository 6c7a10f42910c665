/* Where things went wrong, and how often. */
#include "cal/faults.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cal/library.h"

enum {
    MOST_WARNINGS = 10
};

typedef struct finding {
    lp_cal_fault fault;
    size_t order;
    uint64_t count;
} finding;

static const lp_cal_source *source_of(const lp_cal_library *library, const char *at) {
    const lp_cal_source *source = library->sources;
    while (source && ((uintptr_t)at < (uintptr_t)source->text.start || (uintptr_t)at > (uintptr_t)source->text.end)) {
        source = source->previous;
    }
    return source;
}

bool lp_cal_fail_at(const lp_cal_library *library, const char *at, lp_error *error) {
    const lp_cal_source *source = source_of(library, at);
    if (!source) {
        return false;
    }
    int line = 1;
    int column = 1;
    for (const char *letter = source->text.start; letter < at; letter++) {
        const bool ends_line = *letter == '\n' || (*letter == '\r' && letter[1] != '\n');
        const bool continues_utf8 = ((unsigned char)*letter & 0xC0) == 0x80;
        line += ends_line;
        column = ends_line ? 1 : column + !continues_utf8;
    }
    return source->is_expression && line == 1
               ? LP_FAIL_IN(error, "%s: \"%.*s\", column %d", source->name, LP_QUOTE(source->text), column)
               : LP_FAIL_IN(error, "%s: line %d, column %d", source->name, line, column);
}

void lp_cal_warn_at(const lp_cal_library *library, const char *at, lp_error *error, const char *format, ...) {
    lp_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    lp_cal_fail_at(library, at, &warning);
    lp_warn(error, "%s", warning.message);
}

/* With every slot taken, there are more places than anyone is told of. */
void lp_cal_count_fault(lp_cal_library *library, lp_cal_fault fault, uint64_t count) {
    for (uintptr_t probe = 0; probe < LP_CAL_FAULT_SLOTS; probe++) {
        struct lp_cal_tally *tally = &library->tallies[((uintptr_t)fault.at + probe) % LP_CAL_FAULT_SLOTS];
        const char *owner = tally->at;
        if (!owner && atomic_compare_exchange_strong(&tally->at, &owner, fault.at)) {
            owner = fault.at;
            tally->cause = fault.cause;
        }
        if (owner == fault.at) {
            tally->count += count;
            return;
        }
    }
}

void lp_cal_stop(lp_cal_library *library, const lp_error *cause) {
    if (!atomic_exchange(&library->has_stopped, true)) {
        library->stop = *cause;
    }
}

/* Its offset from the start of the first text, were all laid end to end. */
static size_t reading_order(const lp_cal_library *library, const char *at) {
    const lp_cal_source *source = source_of(library, at);
    size_t order = (size_t)(at - source->text.start);
    while ((source = source->previous)) {
        order += (size_t)(source->text.end - source->text.start) + 1;
    }
    return order;
}

static const char *text_at(const lp_cal_library *library, size_t order) {
    for (const lp_cal_source *source = library->sources; source; source = source->previous) {
        const size_t start = reading_order(library, source->text.start);
        if (order >= start) {
            return order - start <= (size_t)(source->text.end - source->text.start)
                       ? source->text.start + (order - start)
                       : NULL;
        }
    }
    return NULL;
}

bool lp_cal_has_stopped(const lp_cal_library *library) {
    return library && library->has_stopped;
}

size_t lp_cal_list_faults(const lp_cal_library *library, lp_mishap faults[LP_CAL_FAULT_SLOTS]) {
    size_t count = 0;
    for (size_t slot = 0; library && slot < LP_CAL_FAULT_SLOTS; slot++) {
        const struct lp_cal_tally *tally = &library->tallies[slot];
        if (tally->count > 0 && tally->cause) {
            faults[count] = (lp_mishap){reading_order(library, tally->at), tally->count, ""};
            snprintf(faults[count++].cause, LP_CAUSE_SIZE, "%s", tally->cause);
        }
    }
    return count;
}

void lp_cal_add_faults(lp_cal_library *library, const lp_mishap *faults) {
    lp_cal_fault fault = {.at = library ? text_at(library, faults->place) : NULL};
    if (!fault.at) {
        return;
    }
    for (size_t slot = 0; slot < LP_CAL_FAULT_SLOTS; slot++) {
        fault.cause = library->tallies[slot].at == fault.at ? library->tallies[slot].cause : fault.cause;
    }
    fault.cause = fault.cause ? fault.cause : lp_format(library->arena, &(lp_error){0}, "%s", faults->cause);
    fault.cause = fault.cause ? fault.cause : "a maths error";
    lp_cal_count_fault(library, fault, faults->count);
}

static int compare_findings(const void *one, const void *other) {
    const finding *a = one;
    const finding *b = other;
    return (a->order > b->order) - (a->order < b->order);
}

bool lp_cal_report_faults(lp_cal_library *library, lp_error *error) {
    if (!library) {
        return true;
    }
    if (library->has_stopped) {
        return LP_FAIL(error, "%s", library->stop.message);
    }
    finding findings[LP_CAL_FAULT_SLOTS];
    size_t count = 0;
    for (struct lp_cal_tally *tally = library->tallies; tally < library->tallies + LP_CAL_FAULT_SLOTS; tally++) {
        const char *at = atomic_exchange(&tally->at, NULL);
        if (at) {
            findings[count++] =
                (finding){{at, tally->cause}, reading_order(library, at), atomic_exchange(&tally->count, 0)};
        }
    }
    qsort(findings, count, sizeof *findings, compare_findings);
    for (size_t i = 0; i < count && i < MOST_WARNINGS; i++) {
        lp_cal_warn_at(library, findings[i].fault.at, error,
                       "%s, %" PRIu64 " time%s; as in Radiance, the function was left out there",
                       findings[i].fault.cause, findings[i].count, findings[i].count == 1 ? "" : "s");
    }
    if (count > MOST_WARNINGS) {
        lp_warn(error, "cal functions had maths errors in %zu more places", count - MOST_WARNINGS);
    }
    return true;
}
