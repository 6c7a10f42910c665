/* The man page, made from the tables that parse the command line. */
#pragma once

#include "cli/command.h"

void lp_print_manual(const lp_command *const commands[], size_t count);
