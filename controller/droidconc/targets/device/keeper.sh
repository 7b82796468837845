# Runs as root on the device, from a folder named PACKAGE-TOKEN. That folder holds all that it takes to undo a run:
#   saved/   the app's data as it was
#   undo     a command for each setting that was changed
# Every action may be interrupted and repeated.

trap '' HUP PIPE  # A pulled cable must not stop a restore halfway.
here=${0%/*}
name=${here##*/}
package=${name%-*}
KEPT=${here%/*}-kept  # For data that must neither be lost nor be put in place.
PLACES='user user_de external'

place() {
  case $1 in
    external) echo "/data/media/0/Android/data/$package" ;;
    *) echo "/data/$1/0/$package" ;;
  esac
}

fail() {
  echo "$1"
  exit 1
}

# Commands hand their streams to system_server, which SELinux does not let touch a file of ours.
quietly() {
  "$@" </dev/null >/dev/null 2>&1
}

# The folder and its two caches stay. The system knows each by its inode, and would take a folder that is given a
# cache's inode for the cache, and clear it.
empty() {
  find "$1" -mindepth 1 -maxdepth 1 ! \( -type d \( -name cache -o -name code_cache \) \) -exec rm -rf {} + &&
    find "$1" -mindepth 2 -maxdepth 2 -exec rm -rf {} +
}

put_back() {
  folder=$(place "$1")
  if [ ! -d "$here/saved/$1" ]; then
    rm -rf "$folder"
    return
  fi
  for cache in cache code_cache; do
    [ -d "$here/saved/$1/$cache" ] && [ ! -L "$here/saved/$1/$cache" ] || rm -rf "$folder/$cache"
  done
  mkdir -p "$folder" && empty "$folder" && cp -a "$here/saved/$1/." "$folder" || return
  label=$(ls -dZ "$folder")
  chcon -hR "${label%% *}" "$folder"
}

stop_app() {
  [ -d "$(place user)" ] || fail "the data of $package is out of reach; unlock the device"
  quietly am force-stop "$package" || fail "$package cannot be stopped; wait until Android has started"
}

copy_to() {
  rm -rf "$here/copying" && mkdir "$here/copying" || return
  for each in $PLACES; do
    [ ! -d "$(place "$each")" ] || cp -a "$(place "$each")" "$here/copying/$each" || return
  done
  sync
  mv "$here/copying" "$1" && sync
}

save() {
  [ -d "$here/saved" ] && return
  stop_app
  copy_to "$here/saved"
}

# With `fresh`, the folders are emptied instead. `pm clear` would also destroy the app's keys, which no copy holds.
reset() {
  [ -d "$here/saved" ] || fail "the backup is gone, so the data of $package stays as it is"
  stop_app
  [ -e "$here/clean" ] && mv "$here/clean" "$here/since" || rm -f "$here/since"
  for each in $PLACES; do
    folder=$(place "$each")
    if [ -e "$here/since" ] && [ -d "$folder" ] && [ -z "$(find "$folder" -newer "$here/since" | head -n 1)" ]; then
      continue
    elif [ "$1" != fresh ]; then
      put_back "$each" || return
    elif [ -d "$folder" ]; then
      empty "$folder" || return
    fi
  done
  touch "$here/clean"
}

# The folder is also missing until the device has been unlocked.
is_same_install() {
  if [ -d "$(place user)" ]; then
    [ "$(stat -c %u "$(place user)")" = "$(stat -c %u "$here/saved/user")" ]
  else
    quietly pm path "$package" || ! quietly pm path android
  fi
}

restore_data() {
  [ -d "$here/saved" ] || return 0
  if ! is_same_install; then
    mkdir -p -m 700 "$KEPT" && mv "$here/saved" "$KEPT/$name" || return
    echo "$package has been removed or installed anew. Its old data is kept in $KEPT/$name."
    return
  fi
  stop_app
  # A run that ended long ago, as before a reboot, may have been followed by a person's own use of the app.
  if [ -n "$(find "$here" -maxdepth 0 -mmin +10)" ] || [ -e "$here/copying" ]; then
    mkdir -p -m 700 "$KEPT" && copy_to "$KEPT/$name" || return
    echo "$package has its data from before that run again. What it held until now is kept in $KEPT/$name."
  fi
  for each in $PLACES; do
    put_back "$each" || return
  done
  sync
  mv "$here/saved" "$here/spent"  # In one step, since half a backup would be restored as if it were whole.
}

restore() {
  (restore_data)
  status=$?
  quietly sh -e "$here/undo" || fail "a setting cannot be put back"
  : >"$here/undo"
  [ $status = 0 ] && rm -rf "$here"
}

# Restores by itself once the computer has stopped renewing the lease.
guard() {
  while [ -d "$here" ]; do
    rm -f "$here/lease"
    sleep "$1"
    [ -e "$here/lease" ] || sh "$0" restore
  done
}

case $1 in
  begin) setsid sh "$0" guard "$2" </dev/null >/dev/null 2>&1 & ;;
  guard) guard "$2" ;;
  save | reset | restore) { flock -x 0 && "$@"; } <"$here/undo" ;;
esac
