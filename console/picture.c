/* Ray traces the exported scene into the middle of the screen. The two CPUs take alternate rows. */
#include "machine.h"
#include "saturn_port/exported.h"
#include "video.h"

static void draw_rows(int cpu) {
    const sp_camera *camera = &sp_exported.scene.camera;
    const int32_t left = (SCREEN_WIDTH - camera->width) / 2;
    const int32_t top = (SCREEN_HEIGHT - camera->height) / 2;
    sp_overflows overflows = {{0}}; /* `export` has warned of any */
    for (int32_t row = cpu; row < camera->height; row += 2) {
        for (int32_t column = 0; column < camera->width; column++) {
            vdp2_bitmap[top + row][left + column] =
                sp_draw_pixel(&sp_exported.scene, &sp_exported.screen, column, row, &overflows);
        }
    }
}

void run_program(void) {
    const sp_camera *camera = &sp_exported.scene.camera;
    start_video(BITMAP);
    const uint64_t start = count_cycles();
    run_on_both_cpus(draw_rows);
    const uint64_t cycles = count_cycles() - start;
    report("The picture, on both CPUs", cycles);
    report("A sample, on both CPUs", cycles / (uint32_t)(camera->width * camera->height) / sp_exported.screen.samples);
}
