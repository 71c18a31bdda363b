#!/usr/bin/env bash
# Unpacks Debian's i386 MicroPython, whose words are the chip's size, for test_heap.py.
# It needs Debian's apt on an x86 PC, and installs nothing outside the folder.
set -euo pipefail
folder=$(realpath -m "$(dirname "$0")/../../../.venv/micropython32")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial "$folder"

mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources
apt=(apt-get -qq -o Dir::Etc::sourcelist="$work/sources" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$work/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$work"
    -o APT::Architecture=i386 -o APT::Architectures::=i386 -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" download micropython libc6 libffi8 libgcc-s1 libmbedcrypto16 libmbedtls21 libmbedx509-7
for package in *.deb; do dpkg -x "$package" "$folder"; done

libraries=$folder/usr/lib/i386-linux-gnu
cat >"$folder/micropython" <<END
#!/bin/sh
exec "$libraries/ld-linux.so.2" --library-path "$libraries" "$folder/usr/bin/micropython" "\$@"
END
chmod +x "$folder/micropython"
