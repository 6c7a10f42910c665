/* The reader's tables as a JSON Schema, for editors. */
#pragma once

#include <cJSON.h>

/* An object for the caller to delete. It accepts every scene that the reader does. */
cJSON *lp_describe_scenes(void);
