#!/bin/sh
# usage: freestanding.sh COMPILER NM PORT
# Builds a copy of the port with no C library and no floating-point registers, and checks that it needs nothing else.
set -eu
compiler=$1 nm=$2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cp "$3"/*.c "$3"/*.h "$folder"
cd "$folder"

refuse() {
    if [ -n "$2" ]; then
        printf 'the port %s:\n%s\n' "$1" "$2"
        exit 1
    fi
}

refuse "includes other headers" "$(grep '#include <' ./*.[ch] | grep -Ev '<(stdint|stdbool|stddef)\.h>' || true)"
"$compiler" -std=c11 -pedantic -Wall -Wextra -Werror -O2 -ffreestanding -mgeneral-regs-only -fno-pic \
    -fno-stack-protector -nostdlib -r -o port.o ./*.c
refuse "needs other code" "$("$nm" -u port.o)"
refuse "has state" "$("$nm" port.o | grep ' [bBdDC] ' || true)"
