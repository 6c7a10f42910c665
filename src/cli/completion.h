/* Completes command lines for the scripts in packaging/completion/, from the tables that parse them. */
#pragma once

#include "cli/command.h"

/* `words` follow the program's name, and the last is being typed. Prints "files", "folders" or "words", which says
 * what else the shell should offer, and then a line for each word that fits: the word, a tab, and what it means. */
void lp_complete(const lp_command *const commands[], size_t command_count, char *const words[], int count);
