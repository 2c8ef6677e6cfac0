#!/usr/bin/env bash
# Fails unless the kernel is built ($KERNEL_BIN) and the fixtures can be run.
cd "$(dirname "$0")/.." || exit
kernel=${KERNEL_BIN:?is not set: the kernel has not been built}
failures=0

check() {
  local answer
  answer=$("$kernel" preflight "testdata/preflight/$1")
  if [ "$answer" = "$2" ]; then
    echo "ok: $1"
  else
    echo "FAILED: $1: expected \"$2\", got \"$answer\""
    failures=$((failures + 1))
  fi
}

"$kernel" version || exit
check ready-cli 'ready: logged in'
check expired-cli 'refused: logged out'
exit "$failures"
