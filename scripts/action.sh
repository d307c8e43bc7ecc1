#!/usr/bin/env bash
# The step of action.yml: runs `gfxocc check` for the log, the job's summary and the SARIF file.
set -euo pipefail

program=${INPUT_PROGRAM:-$(command -v gfxocc || echo "$(dirname "$0")/run")}

arguments=()
add_option() { [[ -z $2 ]] || arguments+=("$1" "$2"); }
add_lines() {
  local line
  while IFS=$' \t\r' read -r line; do
    [[ -z $line ]] || arguments+=("$line")
  done <<<"$1"
}
add_option --baseline "$INPUT_BASELINE"
add_option --config "$INPUT_CONFIG"
add_option --min-waves "$INPUT_MIN_WAVES"
add_option --max-spills "$INPUT_MAX_SPILLS"
add_option --forbid "$INPUT_FORBID"
add_lines "$INPUT_ARGUMENTS"
arguments+=(--)
add_lines "$INPUT_PATHS"

# GitHub obeys log lines that start with `::`, and a kernel can have any name.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT

status=0
"$program" check "${arguments[@]}" 2>&1 || status=$?
# 1 and 3 come with a report. After any other failure there is nothing more to write.
[[ $status == [013] ]] || exit "$status"

write_as() { "$program" check --format "$1" "${arguments[@]}" 2>/dev/null || (($? == status)); }
write_as markdown >>"$GITHUB_STEP_SUMMARY"
[[ -z $INPUT_SARIF_FILE ]] || write_as sarif >"$INPUT_SARIF_FILE"
exit "$status"
