#!/bin/sh
# Usage: art CLASSPATH [-VM-OPTION...] CLASS [ARG...]
# Replaces itself with the runtime, so its pid is the one to attach to.
set -eu
rig=$(cd "$(dirname "$0")/.." && pwd)
classpath=${1:?usage: art CLASSPATH [-VM-OPTION...] CLASS [ARG...]}
shift
export ANDROID_ROOT="$rig" ANDROID_RUNTIME_ROOT="$rig" ANDROID_TZDATA_ROOT="$rig" ANDROID_DATA="$rig/data"
export ANDROID_LOG_TAGS="${ANDROID_LOG_TAGS:-*:e}" LD_LIBRARY_PATH="$rig/lib"
# The rig has no compiler, so it names a boot image that does not exist and ART falls back to interpreting.
exec "$rig/bin/launcher" "-Xbootclasspath:$rig/framework/core.jar" "-Ximage:$rig/none.art" -Xnoimage-dex2oat \
  -Xusejit:false "-Djava.class.path=$classpath" "$@"
