/* Files that people give as a scene, and that are none. */
#pragma once

#include "base/error.h"

/* Replaces the reader's complaint about such a file, that it is not text or not JSON, which would point the wrong way.
 * Always false. */
bool lp_explain_wrong_kind(const char *path, lp_error *error);
