/* Linked in before sp_atan2, to spoil the last bit of its first result. */
#include "saturn_port/angle.h"

sp_angle __real_sp_atan2(int32_t y, int32_t x), __wrap_sp_atan2(int32_t y, int32_t x);

sp_angle __wrap_sp_atan2(int32_t y, int32_t x) {
    static int calls;
    return __real_sp_atan2(y, x) ^ (calls++ == 0);
}
