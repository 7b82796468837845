#!/bin/sh
# Android's shell commands, each a link to this file. Replies and exit statuses follow AOSP's. The state is in /phone.
command=${0##*/}
echo "$command $*" >>/phone/history

fail() {
  echo "$2" >&2
  exit "$1"
}

known() {
  [ -d "/data/app/$1" ] || fail 255 "Error: Unknown package: $1"
}

running() {
  pid=$(cat "/phone/pids/$1" 2>/dev/null) && [ -e "/proc/$pid/exe" ]
}

case "$command $*" in
  "getprop "*) cat "/phone/props/$1" 2>/dev/null || echo ;;
  "id -u") [ "$(cat /phone/root)" = adbd ] || [ "$PHONE_ROOT" ] && echo 0 || echo 2000 ;;
  "su "*)
    case "$(cat /phone/root) $1" in
      "magisk -c") PHONE_ROOT=1 exec sh -c "$2" ;;
      "aosp -c") fail 1 "su: invalid uid/gid '-c'" ;;
      "aosp 0") shift && PHONE_ROOT=1 exec "$@" ;;
      "denied "*) fail 13 "Permission denied" ;;
      *) fail 127 "/system/bin/sh: su: inaccessible or not found" ;;
    esac ;;
  "pm path android") echo package:/system/framework/framework-res.apk ;;
  "pm path "*) [ -d "/data/app/$2" ] && ls "/data/app/$2"/*.apk | sed 's/^/package:/' ;;
  "pm list packages") ls /data/app | sed 's/^/package:/' ;;
  "pm list permissions -g -d")
    printf '%s\n' "Dangerous Permissions:" "" group:android.permission-group.CAMERA "" \
      group:android.permission-group.UNDEFINED "  permission:android.permission.CAMERA" "" ungrouped: ;;
  "pm install-create "*) rm -rf /phone/session && mkdir /phone/session && echo "Success: created install session [7]" ;;
  "pm install-write -S "*" 7 "*) cp "$6" "/phone/session/$5" && echo "Success: streamed $3 bytes" ;;
  "pm install-abandon 7") rm -rf /phone/session && echo Success ;;
  "pm install-commit 7")
    [ ! -e /phone/refusal ] || fail 1 "Failure [$(cat /phone/refusal)]"
    package=$(cat /phone/installing)
    mkdir -p "/data/app/$package" "/data/user/0/$package" && mv /phone/session/0.apk /phone/session/base.apk &&
      mv /phone/session/* "/data/app/$package" && echo Success ;;
  "pm grant "* | "pm revoke "*)
    known "$2"
    case $3 in
      *.CAMERA | *.WRITE_SECURE_SETTINGS) ;;  # A run-time permission, and one for development.
      *) fail 255 "Exception occurred while executing '$1':
java.lang.SecurityException: Permission $3 requested by $2 is not a changeable permission type" ;;
    esac
    if [ "$1" = grant ]; then touch "/phone/granted/$3"; else rm -f "/phone/granted/$3"; fi ;;
  "cmd package compile -m "*)
    mode=$4
    shift $(($# - 1))
    known "$1"
    if [ -e /phone/refusal ]; then echo Failure; else echo "$mode" >"/phone/compiled/$1" && echo Success; fi ;;
  "dumpsys package "*)
    cat <<END
Packages:
  Package [$2] (5a2b1c7):
    userId=10123
    install permissions:
      android.permission.INTERNET: granted=true
    User 0: ceDataInode=8421 installed=true hidden=false suspended=false stopped=false notLaunched=false enabled=0
      runtime permissions:
        android.permission.CAMERA: granted=$([ -e /phone/granted/android.permission.CAMERA ] && echo true || echo false), flags=[ USER_SET]

Dexopt state:
  [$2]
    path: /data/app/$2/base.apk
      x86_64: [status=$(cat "/phone/compiled/$2" 2>/dev/null || echo verify)] [reason=bg-dexopt]
END
    ;;
  "screencap -p") cat /phone/screen.png ;;
  "settings get "*) cat "/phone/settings/$2.$3" 2>/dev/null || echo null ;;
  "settings put "*)
    echo "$4" >"/phone/settings/$2.$3"
    # The window manager's own copy, which a deletion leaves as it is.
    case $3 in *_scale) echo "$4" >"/phone/scales/$3" ;; esac ;;
  "settings delete "*) rm -f "/phone/settings/$2.$3" && echo "Deleted 1 rows" ;;
  "am force-stop "*)
    if running "$2"; then kill -KILL "$pid"; fi
    while running "$2"; do sleep 0.01; done ;;
  "am start -n "*)
    echo "Starting: Intent { cmp=$3 }"
    running "${3%/*}" || echo >"/phone/fifo-$(zygote "${3%/*}")" ;;
  "am "* | "wm dismiss-keyguard") ;;
  "input "*) for each in $(ls /phone/pids); do if running "$each"; then echo "$*" >"/phone/fifo-$pid"; fi; done ;;
  "pidof frida-server" | "pidof renamed")
    for each in /proc/[0-9]*; do
      case $(readlink "$each/exe") in */"$1") echo "${each#/proc/}" && exit ;; esac
    done
    exit 1 ;;
  "pidof "*) running "$1" && echo "$pid" ;;
  "logcat "*"-b crash"*) grep '^[EF]/' /phone/log || true ;;
  "logcat "*) grep -v '^[EF]/' /phone/log || true ;;
  "chcon "*) ;;
  # Not Android's: it stands for the zygote, and prints the pid of a process that waits for a line in its FIFO.
  "zygote "*)
    setsid app_process "$1" </dev/null >>/phone/log 2>>/phone/stderr &
    until grep -q "Zygote.*( *$!)" /phone/log; do
      kill -0 $! || fail 1 "the process did not start"
      sleep 0.01
    done
    echo $! ;;
  "app_process "*)
    echo $$ >"/phone/pids/$1"
    mkfifo "/phone/fifo-$$"
    code=$(ls "/data/app/$1"/*.apk)
    # The agent leaves the system's classes alone, so a test can put the app out of its sight here.
    boot=/system/art/framework/core.jar:/system/framework.jar
    [ ! -e /phone/boot.apk ] || boot=$boot:/phone/boot.apk
    exec /system/art/bin/art /none "-Xbootclasspath:$boot" -Xcheck:jni \
      android.app.ActivityThread "$1" $$ "$(echo $code | tr " " :)" "$(cat "/phone/launchers/$1")" "/phone/fifo-$$" ;;
  *) fail 255 "Unknown command: $command $*" ;;
esac
