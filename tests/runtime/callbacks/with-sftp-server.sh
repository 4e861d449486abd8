#!/bin/bash
# Usage: with-sftp-server.sh COMMAND...
#
# Serves an empty folder over SFTP on a free loopback port, and runs the command with that port as its last argument.
set -euo pipefail

folder=$(mktemp -d)
mkdir "$folder/files"
touch "$folder/log"
rclone serve sftp "$folder/files" --addr 127.0.0.1:0 --user tester --pass secret --authorized-keys '' \
  --config "$folder/config" --cache-dir "$folder/cache" 2>"$folder/log" &
server=$!
trap 'kill "$server"; wait "$server" || true; rm -rf "$folder"' EXIT

until port=$(grep -oP 'listening on 127.0.0.1:\K[0-9]+' "$folder/log"); do
  kill -0 "$server" || { cat "$folder/log" && exit 1; }
  sleep 0.05
done
"$@" "$port"
