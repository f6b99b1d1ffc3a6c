#!/usr/bin/env bash
# Installs those of the given Debian packages that are missing.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Going on as if it had the equivalents of: $*" >&2
    exit 0
fi

missing=()
for package in "$@"; do
    status=$(dpkg-query --show --showformat='[${db:Status-Status}]' "$package" 2>/dev/null || true)
    [[ $status == *'[installed]'* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    apt=(sudo "${apt[@]}")
fi

echo "Installing ${missing[*]}"
# One unreachable repository fails the update, though the others may have all that is needed.
"${apt[@]}" update || echo "Could not update every package list. Trying with those at hand." >&2
"${apt[@]}" install --no-install-recommends "${missing[@]}"
