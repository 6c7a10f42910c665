/* The Saturn's memory and registers. Addresses from 0x20000000 up bypass the cache. C's names have a _ in front. */
MEMORY {
    work_ram (rwx) : ORIGIN = 0x06004000, LENGTH = 1024K - 16K - 32K /* between the system's area and two stacks */
}
top_of_master_stack = 0x06100000;
top_of_slave_stack = top_of_master_stack - 16K;

_system_command = 0x2010001F;
_system_is_busy = 0x20100063;
_backup_ram = 0x20180000;
_low_work_ram = 0x00200000;
_vdp1_ram = 0x25C00000;
_vdp1 = 0x25D00000;
_vdp2_bitmap = 0x25E00000;
_vdp2 = 0x25F80000;
_dma = 0x25FE0000;
_dma_status = 0x25FE007C;
_slave_job = 0x26000000;
_timer = 0xFFFFFE10;
_timer_priority = 0xFFFFFE60;
_timer_vector = 0xFFFFFE68;

ENTRY(start)
SECTIONS {
    .program : {
        KEEP(*(.start))
        *(.text .text.* .rodata .rodata.* .data .data.*)
        . = ALIGN(4);
        end_of_program = .;
    } > work_ram
    .zeros (NOLOAD) : {
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        end_of_zeros = .;
    } > work_ram
}
