# shellcheck shell=sh disable=SC2154
# Makes an ICPC output validator of a checker, an interactor, or both. The `run` beside this file defines
# them, and leaves these arguments: INPUT ANSWER FEEDBACK whole|share nothing|points|multiplier WORTH [ARGUMENT...]
# With `whole`, less than the full score is a wrong answer. `unit` is the checker's number for the full score.

input=$1 answer=$2 feedback=${3%/} demand=$4 report=$5 worth=$6
shift 6
output=$feedback/output.data said=$feedback/stdout.data result=$feedback/report.xml
message=$feedback/judgemessage.txt
[ "$unit" = worth ] && unit=$worth

finish() {
  rm -f "$output" "$said" "$result"
  exit "$1"
}

fail() {
  echo "the $role $1" >>"$message"
  cat "$message" >&2
  finish 1
}

# An interactor need not be ready for a solution that is gone in mid-dialogue. The systems take its failure for
# their own, while after a rejection they report how the solution ended.
break_down() {
  if [ "$role" = interactor ] && timeout 1 cat >/dev/null; then
    echo "the interactor $1, and the solution's output has ended" >>"$message"
    finish 43
  fi
  fail "$1"
}

# Sets `share` to the first argument over the second.
set_share() {
  share=$(awk -v score="$1" -v full="$2" 'BEGIN {
    if (score !~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/) exit 1
    share = full == 0 ? 1 : score / full
    if (share < 0 || share > 1 + 1e-9) exit 1
    printf "%.17g", (share > 1 ? 1 : share) }') || fail "gave the score '$1' of $2"
}

# The numbers after a sign in the message. The output may be quoted there, so two that differ are no score.
numbers_after() {
  awk -v sign="$1" '{
    rest = $0
    while (at = index(rest, sign)) {
      rest = substr(rest, at + length(sign))
      if (match(rest, /^[-+]?[0-9.]+([eE][-+]?[0-9]+)?/)) print substr(rest, 1, RLENGTH)
    } }' "$message" | sort -u
}

attribute() {
  sed -n "1s/^[^>]*><result[^>]* $1 = \"\([^\"]*\)\".*/\1/p" "$result"
}

read_report() {
  sed 's/<[^>]*>//g' "$result" >"$message"
  case $(attribute outcome) in
    accepted) ;;
    points) set_share "$(attribute points)" "$unit" ;;
    partially-correct) set_share "$(attribute pctype)" 100 ;;
    wrong-answer | presentation-error | unexpected-eof) finish 43 ;;
    *) fail "has failed" ;;
  esac
}

read_testlib() {
  percent=$(numbers_after "partially correct (") points=$(numbers_after "points ")
  case $code:$percent:$points in
    0::*) ;;
    [1248]:*) finish 43 ;;
    3:* | 7:?*:?*) fail "has failed" ;;
    7::) set_share "$(awk '$1 ~ /^[-+]?[0-9.]+$/ { print $1 }' "$message" | sort -u)" "$unit" ;;
    7::*) set_share "$points" "$unit" ;;
    [07]:* | "$code:$code:"* | "$code:$((code - 50)):"*) set_share "$percent" 100 ;;
    *) break_down "ended with exit code $code" ;;
  esac
}

read_kattis() {
  [ "$code" = 43 ] && finish 43
  [ "$code" = 42 ] || break_down "ended with exit code $code"
  [ -s "$feedback/score.txt" ] && set_share "$(tr -d ' \r\n' <"$feedback/score.txt")" "$unit"
  [ -s "$feedback/score_multiplier.txt" ] && set_share "$(tr -d ' \r\n' <"$feedback/score_multiplier.txt")" 1
  rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
}

read_cms() {
  if [ "$code" != 0 ] || grep -q '^Judge Failure' "$message"; then break_down "ended with exit code $code"; fi
  set_share "$(head -n 1 "$said" | tr -d ' \r')" 1
}

# Runs the program of `role` on the streams that this has.
call() {
  case $protocol in
    testlib-report) "$role" "$input" "$output" "$answer" "$result" -appes "$@" 2>"$message" ;;
    testlib | exit-code) "$role" "$input" "$output" "$answer" "$@" 2>"$message" ;;
    no-answer) "$role" "$input" "$output" "$@" 2>"$message" ;;
    cms) "$role" "$input" "$answer" "$output" "$@" 2>"$message" ;;
    kattis) "$role" "$input" "$answer" "$feedback/" "$@" ;;
  esac
  code=$?
}

# Ends the script, unless the program accepts.
decide() {
  share=1
  if [ "$code" != 0 ] && [ "$protocol" != kattis ] && [ -n "$crash" ] && grep -qF -- "$crash" "$message" &&
    ! grep -qF -- "$crash" "$output"; then
    break_down "has crashed"
  fi
  [ -s "$message" ] || [ ! -s "$said" ] || cp "$said" "$message"
  case $protocol in
    testlib*) if [ -s "$result" ]; then read_report; else read_testlib; fi ;;
    kattis) read_kattis ;;
    cms) read_cms ;;
    *) if [ "$code" -gt 128 ]; then break_down "was killed"; elif [ "$code" != 0 ]; then finish 43; fi ;;
  esac
  rm -f "$result"
}

if [ -n "${interactor_protocol-}" ]; then
  role=interactor protocol=$interactor_protocol crash=$interactor_crash
  : >"$output"
  # A solution may end without reading the last reply.
  trap '' PIPE
  call "$@"
  decide
  # One that reads to the end must not wait for the checker.
  [ -z "${checker_protocol-}" ] || exec >/dev/null
else
  cat >"$output"
fi
if [ -n "${checker_protocol-}" ]; then
  role=checker protocol=$checker_protocol crash=$checker_crash
  call "$@" <"$output" >"$said"
  decide
fi

[ "$share" = 1 ] || [ "$demand" = share ] || finish 43
[ "$share" != 0 ] || finish 43
case $report in
  points) awk -v share="$share" -v worth="$worth" 'BEGIN { printf "%.17g\n", share * worth }' >"$feedback/score.txt" ;;
  multiplier) echo "$share" >"$feedback/score_multiplier.txt" ;;
esac
finish 42
