! GCC copies and clears structures through these two, even where there is no C library.
	.section .text.memcpy, "ax"
	.global	_memcpy
_memcpy:				! r4 to, r5 from, r6 bytes
	mov	r4, r0
	or	r5, r0
	or	r6, r0
	tst	r6, r6
	bt/s	copied
	mov	r4, r1
	tst	#3, r0
	bf	copy_byte
	shlr2	r6
copy_long:
	mov.l	@r5+, r0
	dt	r6
	mov.l	r0, @r1
	bf/s	copy_long
	add	#4, r1
	rts
	mov	r4, r0
copy_byte:
	mov.b	@r5+, r0
	dt	r6
	mov.b	r0, @r1
	bf/s	copy_byte
	add	#1, r1
copied:
	rts
	mov	r4, r0

	.section .text.memset, "ax"
	.global	_memset
_memset:				! r4 to, r5 value, r6 bytes
	add	r4, r6
next_byte:
	cmp/hi	r4, r6
	bf	filled
	bra	next_byte
	mov.b	r5, @-r6
filled:
	rts
	mov	r4, r0
