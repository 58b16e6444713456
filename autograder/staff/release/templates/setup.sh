#!/usr/bin/env bash
# Builds the image. The system's own Python is left as it is.
set -euo pipefail
cd "$(dirname "$0")"
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "cardlab needs Python 3.10 or later, and this image has $(python3 --version 2>&1)." >&2
  echo "Choose Ubuntu 22.04 or later as the autograder's base image." >&2
  exit 1
fi
if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  apt-get install -y python3-venv libseccomp2
fi
python3 -m venv ../venv
../venv/bin/python -m pip install --quiet -r requirements.txt tzdata
