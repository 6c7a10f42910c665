/* FLIP: how different two pictures look when one is flipped to the other. This is the version for a screen's range, of
 * Andersson, Nilsson, Akenine-Moller, Oskarsson, Astrom and Fairchild, "FLIP: A Difference Evaluator for Alternating
 * Images" (2020). */
#pragma once

#include "analysis/pair.h"

#define LP_DEFAULT_PIXELS_PER_DEGREE (3840 * LP_PI / 180) /* a 4K monitor 0.7 m wide, from 0.7 m */

/* Writes each pixel's error, 0..1. Values are clipped to 0..white. Pixels that are not compared show the reference on
 * both sides, so that they do not leak into their neighbours. The thread count changes nothing. */
bool lp_compute_flip(const lp_pair *pair, double pixels_per_degree, float errors[], lp_error *error);
