/* The fixed-point port as a back end. */
#pragma once

#include "render/backend.h"

extern const lp_backend lp_saturn_backend;
