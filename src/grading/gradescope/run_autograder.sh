#!/usr/bin/env bash
# Gradescope runs this as root for each submission. Whatever happens, it leaves a results.json.
umask 022

root=${AUTOGRADER_ROOT:-/autograder}
home=$root/patience
results=$root/results/results.json

# Gradescope needs a score, so the words must say that it is none.
not_graded() {
    local words="NOT GRADED. The 0 is not a mark: $1. Tell your instructor, who can grade this submission again."
    cat >"$results.draft" <<END && mv -f "$results.draft" "$results"
{"score": 0, "output": "$words", "output_format": "text",
 "visibility": "visible", "stdout_visibility": "hidden",
 "tests": [{"name": "Not graded: the grader failed", "number": "1", "status": "failed",
            "output": "$words", "output_format": "text", "visibility": "visible"}]}
END
}

# First of all, as this script may itself be killed.
mkdir -p "$root/results"
not_graded "the grader failed, which is not your fault"

source "$root/source/settings.sh"
export PATIENCE_CACHE=${PATIENCE_CACHE:-$home/cache}
export PATH=$home/rust/bin:$PATH
export CARGO_NET_OFFLINE=true

timeout --kill-after=5 "${AUTOGRADER_SECONDS:-$seconds}" \
    "$home/private/bin/patience" autograde --course "$root/source/course" --root "$root" \
    "${options[@]}" "$@"
status=$?
if [ "$status" -eq 124 ]; then
    not_graded "the grader ran out of time. If patience check shows an endless loop in your code, mend that and hand in again"
fi
echo "patience ended with status $status"
