/* Runs a cal program on a packet of rays, in double precision. */
#pragma once

#include "base/lanes.h"
#include "cal/cal.h"

typedef struct lp_cal_packet {
    lp_floats inputs[LP_CAL_INPUT_COUNT]; /* only those of lp_cal_inputs need be set */
    lp_vec3 origin;                       /* added to the position, so that far scenes keep their digits */
} lp_cal_packet;

/* As lp_cal_run, for each of `lanes`. Gives those that had no fault; the results are 0 in all others. */
lp_mask lp_cal_run_packet(const lp_cal_program *program, const lp_cal_packet *packet, lp_mask lanes,
                          lp_floats results[]) LP_PER_LEVEL(lp_cal_run_packet);
