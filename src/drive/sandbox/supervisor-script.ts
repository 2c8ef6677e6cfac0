/**
 * The bash script that stands between the runner and a command. Its arguments are a PATH for its own tools, the name of
 * a variable that marks the command's descendants (or nothing), and the command.
 *
 * - Descriptor 3 is a lifeline. It closes when the runner wants the command ended, and when the runner dies in any way.
 *   The watcher then kills the command's process group, and whatever left the group but still carries the mark.
 * - Descriptors that the runner itself inherited are closed: each would be a way out of the sandbox.
 * - Node's pipes are sockets, on which opening /dev/stdin or /dev/stderr fails. `cat` puts real pipes in between.
 */
export const SUPERVISOR_SCRIPT = `
_tools=$1 _mark=$2
shift 2
for _fd in /dev/fd/[1-9][0-9]*; do [ -e "$_fd" ] && eval "exec \${_fd##*/}<&-"; done
_relay() { PATH=$_tools exec cat 3<&- 4<&- 5<&- 6<&- 7<&- 8<&- 9<&- 2>/dev/null; }
exec 9<&0
exec 6< <(_relay <&9) 7> >(_relay) 8> >(_relay >&2) 9<&- </dev/null >/dev/null 2>&1
set -m
(
  [ -z "$_mark" ] || export "$_mark=1"
  exec <&6 >&7 2>&8 3<&- 6<&- 7<&- 8<&-
  exec -- "$@"
) &
_job=$!
set +m
exec 4<&- 5<&- 6<&- 7<&- 8<&-
(
  read -r -u 3
  kill -KILL -- "-$_job"
  [ -n "$_mark" ] || exit
  for _round in {1..50}; do
    _marked=$(PATH=$_tools grep -lsF "$_mark=1" /proc/[0-9]*/environ)
    [ -n "$_marked" ] || break
    kill -KILL \${_marked//[^0-9]/ }
  done
) &
exec 3<&-
wait "$_job"
`;
