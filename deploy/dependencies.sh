#!/bin/sh
# Install the project's locked dependencies, without the project. Usage: dependencies.sh cpu|cuda
set -eu
if [ "$1" = cpu ]; then
    pip install --no-cache-dir --no-deps --constraint requirements.lock \
        --index-url https://download.pytorch.org/whl/cpu torch
fi
list=$(mktemp)
python -c 'import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' >"$list"
pip install --no-cache-dir --constraint requirements.lock --requirement "$list"
rm "$list"
