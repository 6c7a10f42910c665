/* What `diff` and `compare` share. */
#pragma once

#include "analysis/finding.h"
#include "cli/command.h"

/* Reads the mask, if there is one. */
bool lp_choose_pairing(lp_arena *arena, const lp_arguments *arguments, lp_pairing *pairing, lp_error *error);

/* Measures and judges the finding's pair. */
bool lp_complete_finding(lp_arena *arena, const lp_arguments *arguments, lp_finding *finding, lp_error *error);

void lp_print_finding(const lp_finding *finding);

/* Gives each reason for a failure on stderr. */
lp_exit_status lp_announce_verdict(const lp_verdict *verdict);
