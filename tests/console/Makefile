# arithmetic.c for each machine; console/Makefile includes this. The emulated Saturn is slow, so it takes fewer inputs.
FEW = -DINPUT_COUNT=4000
headers = $(wildcard saturn_port/*.h console/*.h)
arithmetic = tests/console/arithmetic.c $(wildcard saturn_port/*.c) $(headers)
HOST_BUILD = cc -O2 -I. -o $@ $(filter %.c,$^)

%/arithmetic.host: $(arithmetic) tests/console/process.c %/scene.c
	$(HOST_BUILD)

%/arithmetic.few: $(arithmetic) tests/console/process.c %/scene.c
	$(HOST_BUILD) $(FEW) -fsanitize=undefined -fno-sanitize-recover

%/arithmetic.faulty: $(arithmetic) tests/console/process.c %/scene.c tests/console/fault.c
	$(HOST_BUILD) $(FEW) -Wl,--wrap=sp_atan2

# qemu's chip is an SH-4, which runs the SH-2's instructions but lacks its divider.
%/arithmetic.qemu: $(arithmetic) tests/console/process.c %/scene.c $(OUT)/tests/console/linux.o $(OUT)/console/memory.o
	$(CC) $(filter-out -M%,$(CFLAGS)) -DSP_NO_DIVIDER -nostdlib \
	    -Wl,-Ttext=0x400000,-z,max-page-size=4096,--no-warn-rwx-segments -o $@ $(filter %.c %.o,$^) -lgcc

$(OUT)/tests/console/arithmetic.o: CFLAGS += $(FEW)
%/arithmetic.elf: $(runtime) $(OUT)/tests/console/arithmetic.o %/scene.data.o
	$(LINK) -T console/saturn.ld

%/crash.elf: $(runtime) %/crash.data.o
	$(LINK) -T console/saturn.ld
