#include "screen.h"

static unsigned find_level(const sp_screen *screen, sp_amount sum) {
    unsigned level = 0;
    for (unsigned step = SP_SCREEN_LEVELS / 2; step > 0; step /= 2) {
        level += screen->thresholds[level + step] <= sum ? step : 0;
    }
    return level;
}

static sp_amount make_room(const sp_screen *screen, sp_amount amount) {
    return screen->spare_bits > 0 ? (sp_amount)sp_shift_right((uint64_t)amount, screen->spare_bits) : amount;
}

uint16_t sp_draw_pixel(const sp_scene *scene, const sp_screen *screen, int32_t column, int32_t row,
                       sp_overflows *overflows) {
    sp_sample sample = {.overflows = *overflows};
    sp_rgb_amount sum = {0, 0, 0};
    for (uint32_t number = 0; number < screen->samples; number++) {
        sp_trace_pixel(scene, column, row, number, &sample);
        sum.r += make_room(screen, sample.total.r);
        sum.g += make_room(screen, sample.total.g);
        sum.b += make_room(screen, sample.total.b);
    }
    *overflows = sample.overflows;
    return (uint16_t)(0x8000 | find_level(screen, sum.b) << 10 | find_level(screen, sum.g) << 5 |
                      find_level(screen, sum.r));
}
