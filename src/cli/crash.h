/* A crash in a user's model would otherwise look like ours. */
#pragma once

#include "render/backend.h"

/* From now on a crash within this plug-in's function is named on stderr, before it ends the program as usual. Call it
 * once for each opening. */
void lp_explain_crashes(lp_backend *plugin);
