/* Deals tasks out among ranks as they ask for them, and brings the results back. See lp_ranks. */
#pragma once

#include "render/ranks.h"

void lp_begin_deal(const lp_deal *next);
bool lp_take_task(size_t *number);
void lp_give_result(size_t number, const void *result, size_t size);
bool lp_end_deal(bool is_broken_off);
