/* A folder of outputs, which exists only once all of them do. */
#pragma once

#include "cli/command.h"

/* The paths of these files in the one folder that -o names. */
bool lp_name_folder_files(lp_arena *arena, const lp_arguments *arguments, size_t count, const char *const names[],
                          const char *paths[], lp_error *error);

/* Makes the folder and any above it, then does as lp_replace_files. If that fails, what it made is removed. Without
 * `contents` it only finds whether the files could be written, and changes nothing. */
bool lp_fill_folder(const char *folder, size_t count, const char *const paths[], const lp_bytes contents[],
                    lp_error *error);
