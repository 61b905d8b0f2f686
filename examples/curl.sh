#!/bin/sh
# sh examples/curl.sh http://localhost:50080 PHOTO
curl --silent --show-error --fail-with-body -F image=@- -F max_predictions=2 "$1/v1/diagnose" < "$2"
