/* What the readers of the two formats share. */
#pragma once

#include "base/text.h"
#include "photometry/profile.h"

enum {
    LP_MAX_PROFILE_ANGLES = 100000 /* in either direction */
};

typedef struct lp_profile_reader {
    lp_arena *arena;
    lp_error *error;
    const char *path;
    lp_span rest;
    const char *place;      /* in the text: what an error is about; null for the whole file */
    const char *separators; /* between numbers; a comma that is not among them is a decimal comma */
} lp_profile_reader;

/* `what` names the number in an error. */
bool lp_parse_field(lp_profile_reader *reader, lp_span field, const char *what, double *number);
bool lp_check_whole(lp_profile_reader *reader, const char *what, double number, int low, int high, int *whole);
bool lp_take_number(lp_profile_reader *reader, const char *what, double *number);
bool lp_skip_numbers(lp_profile_reader *reader, const char *what, int count);

/* Whether `count` numbers are left, and after them at most some closing text. Consumes nothing. */
bool lp_expect_numbers(lp_profile_reader *reader, double count);

/* Angles that increase within low..high. */
bool lp_take_angles(lp_profile_reader *reader, const char *what, int count, double low, double high, double **angles);

/* The profile's whole table, times `factor`. Success leaves `place` as it was. */
bool lp_take_candela(lp_profile_reader *reader, double factor, lp_profile *profile);

/* Each format gives the planes as it stores them, and leaves `place` among their angles. */
bool lp_is_lm63(lp_span text);
bool lp_read_lm63(lp_profile_reader *reader, lp_profile *profile);
bool lp_is_eulumdat(lp_span text);
bool lp_read_eulumdat(lp_profile_reader *reader, lp_profile *profile);
