#!/usr/bin/env bash
# Builds the image. The system's own Python is left as it is.
set -euo pipefail
cd "$(dirname "$0")"
if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  apt-get install -y python3-venv libseccomp2
fi
python3 -m venv ../venv
../venv/bin/python -m pip install --quiet -r requirements.txt tzdata
