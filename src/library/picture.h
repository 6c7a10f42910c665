/* A host's pictures. */
#pragma once

#include "image/read.h"
#include "library/call.h"

/* Checks one, and copies it into the call's memory. `name` is what errors call it. */
bool lp_take_picture(lp_call *call, const lightproof_picture *picture, const char *name, lp_stored_image *stored);
