#include "machine.h"

enum {
    CYCLES_PER_TICK = 8,
    TIMER_VECTOR = 64,
    TIMER_PRIORITY = 15,
    INTERRUPT_ON_OVERFLOW = 0x02,
    SLAVE_ON = 2,
    SLAVE_OFF = 3,
    FIRST_REPORTED_BYTE = 256 /* after the mark that says that backup RAM is formatted */
};

/* saturn.ld places these. */
extern volatile struct { uint8_t interrupts, status, high, low; } timer;
extern volatile uint16_t timer_priority, timer_vector;
extern volatile uint8_t system_command, system_is_busy;
extern volatile uint8_t backup_ram[][2]; /* only odd addresses hold a byte */
extern cpu_job *volatile slave_job;

/* start.s has the first, and uses the rest. */
_Noreturn void halt(void);
_Noreturn void run_master(void), run_slave(void), report_crash(void);
volatile uint32_t timer_laps;

uint64_t count_cycles(void) {
    uint32_t laps;
    uint32_t ticks;
    do {
        laps = timer_laps;
        ticks = (uint32_t)timer.high << 8; /* which latches the low byte */
        ticks |= timer.low;
    } while (laps != timer_laps || timer.status & INTERRUPT_ON_OVERFLOW);
    return ((uint64_t)laps << 16 | ticks) * CYCLES_PER_TICK;
}

static void command_system(uint8_t command) {
    system_is_busy = 1;
    system_command = command;
    while (system_is_busy & 1) {
    }
}

void run_on_both_cpus(cpu_job *job) {
    slave_job = job;
    command_system(SLAVE_ON);
    job(0);
    while (slave_job) {
    }
    command_system(SLAVE_OFF);
}

void run_slave(void) {
    slave_job(1);
    slave_job = NULL;
    halt();
}

void put_text(const char *text) {
    static int count;
    for (; *text; text++) {
        backup_ram[FIRST_REPORTED_BYTE + count++][1] = (uint8_t)*text;
    }
}

void report_crash(void) {
    put_text("crashed\n");
    halt();
}

void run_master(void) {
    timer_vector = TIMER_VECTOR << 8;
    timer_priority = TIMER_PRIORITY << 8;
    timer.interrupts = INTERRUPT_ON_OVERFLOW;
    run_program();
    put_text("finished\n");
    halt();
}
