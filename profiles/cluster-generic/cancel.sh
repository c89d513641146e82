#!/bin/sh
# Cancel the jobs given, each of which sbatch names ID or ID;CLUSTER.
for job; do
    case $job in
        *\;*) scancel --clusters="${job#*;}" "${job%%;*}" ;;
        *) scancel "$job" ;;
    esac
done
