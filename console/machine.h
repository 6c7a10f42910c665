/* The little of a Saturn that a program needs besides video: a clock, the second CPU, and a way to report. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each program has this, and the master CPU runs it. */
void run_program(void);

/* The master's, since it started, to the 8 below. */
uint64_t count_cycles(void);

typedef void cpu_job(int cpu);

/* Calls job(0) on the master and job(1) on the slave, and waits for both. Once in a program. */
void run_on_both_cpus(cpu_job *job);

/* Adds to the text in backup RAM, which an emulator saves as a file. */
void put_text(const char *text);

/* Ends a line of it with the name, a tab, and the value in hexadecimal. */
static inline void report(const char *name, uint64_t value) {
    char digits[] = "\t0000000000000000\n";
    for (int i = 16; i > 0; i--, value >>= 4) {
        digits[i] = "0123456789abcdef"[value & 15];
    }
    put_text(name);
    put_text(digits);
}
