#!/usr/bin/env bash
# Makes demo.gif, gallery.jpg and library.jpg, beside this script. Needs ImageMagick and gifsicle.
# Set FLAK to use a binary that is already built.
set -euo pipefail
cd "$(dirname "$0")/../.."
if [[ -z "${FLAK:-}" ]]; then
    cargo build --release
    FLAK=target/release/flak
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A scene, and the second at which it is pictured.
stills=(
    explosion:1.93 arena:1.03 battle:4.5 swarm:8 fireworks:5 bullets:2
    missiles:3 spiral:4 campfire:2 mines:2.3 rain:1.95 turret:2
)
sheet=()
for still in "${stills[@]}"; do
    "$FLAK" render "data/${still%:*}.ron" --seconds "${still#*:}" --size 1280x720 -o "$work/${#sheet[@]}.png"
    sheet+=("$work/${#sheet[@]}.png")
done
montage "${sheet[@]}" -tile 3x -geometry 640x360+2+2 -background black -sampling-factor 1x1 -quality 84 docs/images/gallery.jpg

# A file of the library, the second at which it is pictured, and where the camera is and looks.
library=(
    "magic 2 0,1.9,4.7 0,1.55,0" "magic 2.2 -5.6,2.2,3.9 -6,0.8,0" "magic 1.7 -12,2.3,5 -12,1.9,0"
    "magic 2.15 -11,2.3,6 -12.3,2.1,0"
    "magic 0.25 5.8,2,4.8 5.7,1.25,0" "magic 1.6 11.3,1.4,2.9 11.7,1.1,0" "weapons 1 -13.1,1.9,5.3 -12.1,1.2,0"
    "weapons 0.15 -3.9,2.3,4 -4,0.95,0.3" "weapons 2 8,2,5.8 9.1,1.6,0" "weapons 0.03 1.5,1.6,2.2 1.15,1.28,0"
    "weapons 0.3 22,3.2,8.4 22,1.2,0" "nature 0.15 22,3,0.5 22,5.1,-14" "nature 1.23 -19,3,7 -19,5,-8"
    "nature 1 14.6,2,21 14.3,2.2,14" "nature 1 3.8,3,7.6 0.3,1.7,1" "nature 1 -12,1.3,19.6 -12,0.6,14"
    "fire 1 -2.8,1.8,6.6 -2.8,1.4,2" "fire 1 7,2.4,7.5 6.8,3.3,-2"
)
cp -r data "$work"
sheet=()
for shot in "${library[@]}"; do
    read -r file second at look_at <<<"$shot"
    file="$work/data/library/$file.ron"
    "$FLAK" set "$file" scene.camera "(at: ($at), look_at: ($look_at))"
    "$FLAK" render "$file" --seconds "$second" --size 960x540 -o "$work/${#sheet[@]}.png"
    sheet+=("$work/${#sheet[@]}.png")
done
montage "${sheet[@]}" -tile 3x -geometry 560x315+2+2 -background black -sampling-factor 1x1 -quality 84 docs/images/library.jpg

# A scene, and the seconds at which its clip starts and ends.
clips=(explosion:1.6:2.9 arena:0.4:1.6 missiles:1.9:3.1 swarm:7.7:8.5 battle:4:4.6)
reel=()
for clip in "${clips[@]}"; do
    IFS=: read -r scene start end <<<"$clip"
    "$FLAK" render "data/$scene.ron" --skip "$start" --seconds "$end" --fps 20 --size 480x270 -o "$work/$scene.gif"
    reel+=("$work/$scene.gif")
done
gifsicle --no-warnings -O3 --lossy=30 "${reel[@]}" -o docs/images/demo.gif
wc -c docs/images/{demo.gif,gallery.jpg,library.jpg}
