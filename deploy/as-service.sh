#!/bin/sh
# Run an `anagram` command with the user, folders and settings of anagram.service. As root:
#   deploy/as-service.sh doctor
set -eu
export ANAGRAM_DATA_DIR=/var/lib/anagram HOME=/var/cache/anagram
export NUMBA_CACHE_DIR="$HOME/compiled"
install -d -m 700 -o anagram "$ANAGRAM_DATA_DIR" "$HOME"
cd "$ANAGRAM_DATA_DIR"
exec /opt/anagram/bin/dotenv --file /etc/anagram.env run -- \
    runuser --preserve-environment --user anagram -- /opt/anagram/bin/anagram "$@"
