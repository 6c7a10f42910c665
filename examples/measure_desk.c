/* cc measure_desk.c -o measure_desk $(pkg-config --cflags --libs lightproof) */
#include <lightproof/lightproof.h>
#include <stdio.h>

int main(int count, char *words[]) {
    lightproof_messages messages = {0};
    lightproof_scene *scene = lightproof_load_scene(count > 1 ? words[1] : "lamp.json", &messages);
    const lightproof_sensor desk = {.position = {1, 0.8, 0}, .direction = {0, 1, 0}};
    lightproof_reading reading;
    const bool is_done = scene && lightproof_measure(scene, NULL, &desk, 1, &reading, &messages);
    if (is_done) {
        printf("%.4g lux, give or take %.2g\n", reading.value, reading.standard_error);
    } else {
        fprintf(stderr, "%s\n", messages.error);
    }
    lightproof_release_scene(scene);
    return !is_done;
}
