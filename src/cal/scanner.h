/* Cuts cal text into tokens. */
#pragma once

#include "base/text.h"

/* Any other kind is the character itself. */
enum {
    LP_CAL_END_TOKEN = 0,
    LP_CAL_NUMBER_TOKEN = 256,
    LP_CAL_NAME_TOKEN
};

typedef struct lp_cal_token {
    int kind;
    lp_span text;
    double number;
} lp_cal_token;

/* Moves on to the token after this one, in a text that ends with a 0. On failure, the token starts at the fault. */
bool lp_cal_scan(lp_cal_token *token, lp_error *error);

/* Fails with "expected WHAT, not TOKEN", and with advice if the token is a habit from another language. */
bool lp_cal_fail_expected(const lp_cal_token *token, const char *what, lp_error *error);
