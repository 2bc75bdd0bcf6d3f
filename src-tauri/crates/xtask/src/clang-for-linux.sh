#!/bin/sh
# Clang for arm64 Linux, whichever platform a build script asks for. See cross.rs.
for argument; do
    shift
    case $argument in
    --target=* | -arch | arm64 | -mmacos*-version-min=* | -gfull | -fobjc-arc) ;;
    # Objective-C needs Apple's headers, and is left unchecked.
    *.m) set -- "$@" -x c /dev/null ;;
    *) set -- "$@" "$argument" ;;
    esac
done
exec clang --target=aarch64-linux-gnu -isystem /usr/aarch64-linux-gnu/include "$@"
