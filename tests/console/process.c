/* Runs a console program as a Linux process: on the host, or under qemu with linux.s for a C library. */
#include "console/machine.h"

ptrdiff_t write(int file, const void *bytes, size_t count);

void put_text(const char *text) {
    for (; *text; text++) {
        write(1, text, 1);
    }
}

int main(void) {
    run_program();
    return 0;
}
