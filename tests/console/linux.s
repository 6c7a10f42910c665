! The entry of a process, and its one system call.
	.text
	.global	start, _write
start:
	mov.l	main, r0
	jsr	@r0
	nop
	mov	r0, r4
	mov	#1, r3			! exit
	trapa	#0x11
_write:
	mov	#4, r3
	trapa	#0x13
	rts
	nop
	.align	2
main:	.long	_main
