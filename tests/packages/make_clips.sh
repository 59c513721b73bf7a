#!/usr/bin/env bash
# Makes what package_test.py scores, since the machine that runs it has no FFmpeg: make_clips.sh FOLDER
# Beside each encode lies a Y4M file with the pictures that this machine's FFmpeg decodes from it.
set -euo pipefail
mkdir -p "$1"
cp "$(dirname "$0")/../../models/vmaf_estimate.json" "$1"
cd "$1"
ffmpeg=(ffmpeg -nostdin -v error -y)

encode() {
  "${ffmpeg[@]}" -i reference.y4m -f lavfi -i sine -shortest "${@:2}" "$1"
  "${ffmpeg[@]}" -i "$1" -strict -1 "${1%.*}.y4m"
}

"${ffmpeg[@]}" -f lavfi -i testsrc2=size=322x180:rate=25 -frames:v 20 -pix_fmt yuv420p reference.y4m
encode h264.mp4 -c:v libx264 -crf 32
encode hevc.ts -c:v libx265 -crf 32 -x265-params log-level=none -an
encode av1.mkv -c:v libaom-av1 -crf 50 -cpu-used 8
encode prores.mov -c:v prores_ks -profile:v proxy
encode vp9.webm -c:v libvpx-vp9 -crf 50 -b:v 0
"${ffmpeg[@]}" -i reference.y4m -frames:v 3 'image_%d.png'
