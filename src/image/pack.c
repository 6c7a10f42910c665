#include "image/pack.h"

#include <libdeflate.h>

size_t lp_packed_bound(size_t size) {
    return libdeflate_zlib_compress_bound(NULL, size);
}

size_t lp_pack(const void *data, size_t size, int level, void *packed, size_t room) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    const size_t packed_size = compressor ? libdeflate_zlib_compress(compressor, data, size, packed, room) : 0;
    libdeflate_free_compressor(compressor);
    return packed_size;
}
