#!/usr/bin/env bash
# Redraws the pictures of fields.md from fields-gallery.toml. It needs a release build and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

options=()
while read -r name rest; do
    if [[ $name == "#" ]]; then
        read -ra options <<<"$rest"
    elif [[ $rest == "= "* ]]; then
        [[ ${options[*]-} == *--bounds* ]] || options+=(--bounds -5,-5,-5,5,5,5)
        ../target/release/wildwind field plot fields-gallery.toml --field "$name" --size 320x290 \
            "${options[@]}" -o "$scratch/plot.png"
        convert "$scratch/plot.png" -strip -quality 82 -sampling-factor 1x1 "pictures/fields/$name.jpg"
        options=()
    fi
done < <(sed '1,/^\[fields\]/d' fields-gallery.toml)
