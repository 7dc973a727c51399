#!/bin/bash
# Runs a search as a Slurm job array, and merges its shards.
#
#   array.sh [--SBATCH-OPTION=VALUE...] SHARDS OUTPUT COMMAND...
#   array.sh --time=2:00:00 --cpus-per-task=8 100 hits.tsv.gz dna search db.idx reads.fq
#
# COMMAND is what follows "fuzzy": search, join, dna search or dna locate. The script
# submits itself, as the array and as the merge. Run again, it submits only what is
# not done. fuzzy must be on the PATH of the nodes, which must share the files.
set -euo pipefail

fail() {
	echo "array.sh: $*" >&2
	exit 2
}

options=()
while [[ ${1-} == -* ]]; do options+=("$1") && shift; done
[[ $# -gt 3 && $1 =~ ^[1-9][0-9]*$ ]] || fail "usage: array.sh [--SBATCH-OPTION=VALUE...] SHARDS OUTPUT COMMAND..."
given=("$@") shards=$1 folder=$2.shards flags=(-o) outputs=("$2") command=()
shift 2
while [ $# -gt 0 ]; do
	case $1 in
	--unmatched) flags+=("$1") outputs+=("${2?needs a file}") && shift ;;
	--unmatched=*) flags+=(--unmatched) outputs+=("${1#*=}") ;;
	-o* | --output | --output=* | --shard | --shard=*) fail "leave out $1, which this script sets" ;;
	--otu-table*) fail "the OTU tables of shards do not concatenate" ;;
	*) command+=("$1") ;;
	esac
	shift
done

# part SHARD K names a shard of the K-th output. Its suffix sets format and compression.
part() { echo "$folder/$1.$2.${outputs[$2]##*/}"; }

# fuzzy writes a file whole or not at all, so one that is there is done.
is_done() {
	local k
	for k in "${!outputs[@]}"; do [ -e "$(part "$1" "$k")" ] || return 1; done
}

# Shards belong together only if they had the same command and the same inputs.
describe() {
	local argument output
	printf '%q\n' "${given[@]}"
	for argument in "${command[@]#--*=}"; do
		for output in "${outputs[@]}"; do [ ! "$output" -ef "$argument" ] || fail "$output is also an input"; done
		[ ! -f "$argument" ] || stat -L -c '%n %s %y' -- "$argument"
	done
}

check_inputs() {
	local now
	now=$(export TZ=UTC && describe) || exit
	mkdir -p "$folder"
	[ -e "$folder/job" ] || { echo "$now" >"$folder/job.$$" && mv "$folder/job.$$" "$folder/job"; }
	[ "$now" = "$(cat "$folder/job")" ] || fail "$folder is of another command, or the inputs have changed; remove it to start again"
}

run_shard() {
	local k destinations=()
	for k in "${!outputs[@]}"; do destinations+=("${flags[k]}" "$(part "$1" "$k")"); done
	is_done "$1" || GOMAXPROCS=${SLURM_CPUS_ON_NODE-} fuzzy "${command[@]}" --shard "$1/$shards" "${destinations[@]}"
}

merge() {
	local k shard
	for shard in $(seq "$shards"); do is_done "$shard" || fail "shard $shard is not done; see its log in $folder"; done
	for k in "${!outputs[@]}"; do
		for shard in $(seq "$shards"); do cat "$(part "$shard" "$k")"; done >"${outputs[k]}.merging"
		sync "${outputs[k]}.merging"
	done
	for k in "${!outputs[@]}"; do mv "${outputs[k]}.merging" "${outputs[k]}"; done
	touch "$folder/merged"
	for k in "${!outputs[@]}"; do
		for shard in $(seq "$shards"); do rm "$(part "$shard" "$k")"; done
	done
}

submit() {
	local shard array merging left=() after=() logs=${folder//%/%%}
	if [ -e "$folder/merged" ] && [ -e "${outputs[0]}" ]; then
		echo "${outputs[0]} is done"
		return
	fi
	if [ -s "$folder/queued" ] && [ -n "$(squeue --noheader --jobs "$(paste -sd, "$folder/queued")" 2>/dev/null)" ]; then
		fail "its jobs are still queued or running: $(paste -sd' ' "$folder/queued")"
	fi
	rm -f "$folder/merged" "$folder/queued"
	for shard in $(seq "$shards"); do is_done "$shard" || left+=("$shard"); done
	if [ ${#left[@]} -gt 0 ]; then
		array=$(sbatch --parsable --job-name=fuzzy --output="$logs/%a.log" "${options[@]}" --array="$(IFS=, && echo "${left[*]}")" "$0" "${given[@]}")
		echo "${array%;*}" >>"$folder/queued"
		after=(--dependency="afterok:${array%;*}" --kill-on-invalid-dep=yes)
	fi
	merging=$(sbatch --parsable --job-name=fuzzy-merge --output="$logs/merge.log" "${options[@]}" "${after[@]}" "$0" --merge "${given[@]}")
	echo "${merging%;*}" >>"$folder/queued"
	echo "submitted ${#left[@]} of $shards shards, and their merge as job ${merging%;*}"
}

check_inputs
if [ "${options[0]-}" = --merge ]; then
	merge
elif [ -n "${SLURM_ARRAY_TASK_ID-}" ]; then
	run_shard "$SLURM_ARRAY_TASK_ID"
else
	submit
fi
