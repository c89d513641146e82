#!/bin/sh
# Print `running`, `success` or `failed` for the job whose id is $1.
if ! state=$(squeue --noheader --states=all --format=%T --jobs="${1%%;*}" 2>&1); then
    case $state in
        *"Invalid job id"*) state=FORGOTTEN ;;
        *) state=RUNNING ;; # the controller did not answer: ask again later
    esac
fi
case $state in
    COMPLETED) echo success ;;
    PENDING | CONFIGURING | RUNNING | COMPLETING | SUSPENDED | STOPPED | RESIZING | REQUEUE* | S*ING | STAGE_OUT) echo running ;;
    *) echo failed ;;
esac
