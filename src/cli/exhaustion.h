/* When memory, threads, the disk or a pipe's reader give out, the program ends with a message and status 2. */
#pragma once

void lp_handle_exhaustion(void);

/* Until this is called, a library that exits after a failed allocation is taken to have run out. */
void lp_allow_exit(void);
