#!/bin/sh
# with_wine.sh PREFIX COMMAND...: keeps the prefix's server up while the command runs. Otherwise each program starts
# one, which takes seconds, and holds the program's pipes open after it has ended.
set -eu
export WINEPREFIX="$1" WINEDEBUG=-all
shift
mkdir -p "$WINEPREFIX"
wineserver --wait
trap 'wineserver --kill' EXIT
trap 'exit 1' INT TERM
LC_ALL=C.UTF-8 wineserver --persistent
LC_ALL=C.UTF-8 wine wineboot </dev/null >/dev/null 2>&1
"$@"
