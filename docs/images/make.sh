#!/usr/bin/env bash
# Makes demo.gif and gallery.jpg, beside this script. Needs ImageMagick and gifsicle.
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
    explosion:2.05 swarm:8 fireworks:5 bullets:2 missiles:3 spiral:4
    campfire:2 turret:2 mines:2.3 rain:2 shotgun:20.14 explosion:2.45
)
sheet=()
for still in "${stills[@]}"; do
    "$FLAK" render "data/${still%:*}.ron" --seconds "${still#*:}" --size 1280x720 -o "$work/${#sheet[@]}.png"
    sheet+=("$work/${#sheet[@]}.png")
done
montage "${sheet[@]}" -tile 3x -geometry 640x360+2+2 -background black -sampling-factor 1x1 -quality 84 docs/images/gallery.jpg

# A scene, and the seconds at which its clip starts and ends.
clips=(bullets:0.3:1.3 explosion:1.6:2.9 missiles:1.7:3.1 swarm:7.5:8.5)
reel=()
for clip in "${clips[@]}"; do
    IFS=: read -r scene start end <<<"$clip"
    "$FLAK" render "data/$scene.ron" --skip "$start" --seconds "$end" --fps 20 --size 480x270 -o "$work/$scene.gif"
    reel+=("$work/$scene.gif")
done
gifsicle --no-warnings -O3 --lossy=30 "${reel[@]}" -o docs/images/demo.gif
wc -c docs/images/demo.gif docs/images/gallery.jpg
