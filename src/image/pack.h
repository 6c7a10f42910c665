/* Compression, for PNG, OpenEXR and the report. The bytes depend on neither the CPU nor the threads. */
#pragma once

#include <stddef.h>

/* Room that is enough for lp_pack, whatever the data. */
size_t lp_packed_bound(size_t size);

/* Writes a zlib stream, at libdeflate's `level` from 1 to 12, and returns its size; 0 without room or memory. */
size_t lp_pack(const void *data, size_t size, int level, void *packed, size_t room);
