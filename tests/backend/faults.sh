#!/bin/sh
# usage: faults.sh PROGRAM PROGRAM_WITH_FAULTS SCENES
# Under one limit, `compare` must pass the true port and fail each fault of faults.c.
set -u
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
scenes=$3
failed=0

expect() { # STATUS PROGRAM SCENE FAULT
    FAULT=$4 "$2" compare "$scenes/$3.json" -o "$folder/$3" --size 40x28 --samples 16 --fail-above flip=0.002 \
        >"$folder/log" 2>&1
    status=$?
    if [ "$status" != "$1" ] || grep -q Sanitizer "$folder/log"; then
        echo "$3.json with the fault '$4' gave status $status, not $1:"
        cat "$folder/log"
        failed=1
    fi
}

for scene in sun sky omni spot ies rect jo_point cutoff; do
    expect 0 "$1" $scene none
    expect 1 "$2" $scene $scene
done
expect 1 "$2" omni sphere
expect 1 "$2" rect doors
expect 0 "$2" sun none
exit $failed
