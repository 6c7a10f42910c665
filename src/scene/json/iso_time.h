/* Dates and times as ISO 8601 writes them. */
#pragma once

#include "base/error.h"

/* Reads such as 2024-06-21T12:00:00+02:00, as days since noon UTC on 1 January 2000. The offset is required. */
bool lp_parse_iso_time(const char *text, double *days, lp_error *error);
