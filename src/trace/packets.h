/* The last step for rays that keep together: each packet against a short list of shapes. */
#pragma once

#include "trace/group.h"

/* Writes the group's answers. It may reorder the places. */
void lp_test_shapes(lp_search *search, lp_group rays, int32_t places[], int count) LP_PER_LEVEL(lp_test_shapes);
