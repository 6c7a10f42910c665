/* The man page and --help, from the tables that parse a command line. */
#pragma once

#include "cli/command.h"

void lp_print_manual(const lp_command *const commands[], size_t count);
void lp_print_help(const lp_command *command);
