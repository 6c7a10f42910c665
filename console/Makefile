# Builds programs for the SH-2, from the project's root. `lightproof export` has written into FOLDER:
#
#     make -f console/Makefile FOLDER/picture.ss      (or room.ss, or costs.ss)
OUT = build/console
CC = sh-elf-gcc
TARGET = -m2 -mb -Wa,--isa=sh2
CFLAGS = $(TARGET) -std=c11 -O2 -ffreestanding -ffunction-sections -fdata-sections -I. -MMD -MP \
         -Wall -Wextra -Wconversion -Werror
LINK = $(CC) $(TARGET) -nostdlib -Wl,--gc-sections,-z,noexecstack,--no-warn-rwx-segments -o $@ $(filter %.o,$^) -lgcc

port = $(patsubst %.c,$(OUT)/%.o,$(wildcard saturn_port/*.c))
runtime = $(addprefix $(OUT)/console/,start.o memory.o machine.o video.o polygons.o) $(port) console/saturn.ld

.SECONDARY:
.DELETE_ON_ERROR:

$(OUT)/%.o: %.c console/Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c $< -o $@

$(OUT)/%.o: %.s
	@mkdir -p $(@D)
	$(CC) $(TARGET) -c $< -o $@

%.data.o: %.c console/Makefile
	$(CC) $(CFLAGS) -c $< -o $@

%/picture.elf: $(runtime) $(OUT)/console/picture.o %/scene.data.o
	$(LINK) -T console/saturn.ld

%/room.elf: $(runtime) $(OUT)/console/room.o $(OUT)/console/view.o %/scene.data.o %/level.data.o
	$(LINK) -T console/saturn.ld

%/costs.elf: $(runtime) $(OUT)/console/costs.o %/scene.data.o
	$(LINK) -T console/saturn.ld

# A cartridge, as Mednafen takes one.
%.ss: %.elf $(OUT)/boot.rom
	sh-elf-objcopy -O binary $< $@

$(OUT)/boot.rom: $(OUT)/console/boot.o
	sh-elf-objcopy -O binary $< $@

include tests/console/Makefile
-include $(wildcard $(OUT)/*/*.d $(OUT)/*/*/*.d)
