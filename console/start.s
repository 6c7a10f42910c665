! The first code of each CPU. It runs from the cartridge until the master has copied the program into work RAM.
	.section .start, "ax"
	.global	start
start:
	mov.l	cache_control, r1
	mov	#0x11, r0		! empty the cache, and turn it on
	mov.b	r0, @r1
	mov.l	vector_base, r0
	ldc	r0, vbr
	mov.l	bus_control, r1
	mov.l	@r1, r0
	swap.b	r0, r0
	tst	#0x80, r0		! bit 15 is set on the slave
	bt	master
	mov.l	slave_stack, r15
	mov.l	slave_entry, r0
	jmp	@r0
	nop

master:
	mov.l	cartridge, r1
	mov.l	program_start, r2
	mov.l	program_end, r3
copy:
	mov.l	@r1+, r0
	mov.l	r0, @r2
	add	#4, r2
	cmp/hs	r3, r2
	bf	copy
	mov.l	zeros_end, r3
	mov	#0, r0
clear:
	mov.l	r0, @r2
	add	#4, r2
	cmp/hs	r3, r2
	bf	clear
	ldc	r0, sr			! allow interrupts, of which only the timer's is ever enabled
	mov.l	master_stack, r15
	mov.l	master_entry, r0
	jmp	@r0
	nop

	.align	2
cache_control:	.long	0xFFFFFE92
bus_control:	.long	0xFFFFFFE0
cartridge:	.long	0x22000000
vector_base:	.long	vectors
program_start:	.long	start
program_end:	.long	end_of_program
zeros_end:	.long	end_of_zeros
master_stack:	.long	top_of_master_stack
slave_stack:	.long	top_of_slave_stack
master_entry:	.long	_run_master
slave_entry:	.long	_run_slave

vectors:
	.rept	64
	.long	_report_crash
	.endr
	.long	timer_overflow		! number 64, as in machine.c

	.text
timer_overflow:
	mov.l	r0, @-r15
	mov.l	r1, @-r15
	mov.l	timer_status, r1
	mov.b	@r1, r0			! the flag clears only once it has been read
	mov	#0, r0
	mov.b	r0, @r1
	mov.l	timer_laps, r1
	mov.l	@r1, r0
	add	#1, r0
	mov.l	r0, @r1
	mov.l	@r15+, r1
	mov.l	@r15+, r0
	rte
	nop

	.global	_halt
_halt:
	sleep
	bra	_halt
	nop

	.align	2
timer_status:	.long	0xFFFFFE11
timer_laps:	.long	_timer_laps
