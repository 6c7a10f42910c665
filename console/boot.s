! A boot ROM for emulators: both CPUs go straight to the cartridge. It sets up neither the buses nor the SDRAM.
	.long	0x22000000, 0x06100000	! program counter and stack at power-on
	.long	0x22000000, 0x06100000	! and at a reset
	.org	512 * 1024
