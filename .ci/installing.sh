# What the install-* scripts share. Sourcing it moves to the project's root.
# Each FOLDER is under .tools. Its file `installed` says what it holds, so only a change of versions installs again.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
mkdir -p .tools/bin

# holds FOLDER PACKAGE...
holds() { [[ $(cat ".tools/$1/installed" 2>/dev/null) == "${*:2}" ]]; }

# record FOLDER PACKAGE...
record() { echo "${*:2}" >".tools/$1/installed"; }

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  if holds "$@"; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "${0##*/} needs micromamba on PATH, to get ${*:2} from conda-forge." >&2
    exit 1
  fi
  rm -rf ".tools/$1"
  micromamba create -q -y -p "$PWD/.tools/$1" --override-channels -c conda-forge "${@:2}"
  record "$@"
}

# npm_install FOLDER PACKAGE...
# No package's install script runs: lefthook's would put its hooks into this checkout.
npm_install() {
  mkdir -p ".tools/$1"
  npm install --prefix "$PWD/.tools/$1" --ignore-scripts --no-package-lock --no-audit --no-fund "${@:2}"
}

# from_npm FOLDER PACKAGE...
from_npm() {
  if holds "$@"; then return; fi
  npm_install "$@"
  record "$@"
}

# link_programs FOLDER NAME...
link_programs() {
  local name
  for name in "${@:2}"; do ln -sfn "../$1/$name" ".tools/bin/$name"; done
}

link_node() { ln -sfn "$(node -p process.execPath)" .tools/bin/node; }

npm_platform() { node -p 'process.platform + "-" + process.arch'; }
