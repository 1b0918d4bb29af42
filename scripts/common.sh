# Sourced by ./dev and its scripts, which run in the project's root.

fail() {
    echo "dev: $*" >&2
    exit 1
}

# need PACKAGE...: installs those of the Debian packages that are missing.
need() {
    if ! command -v apt-get >/dev/null; then
        echo "dev: this step needs what Debian calls: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -Wf ' ${db:Status-Status}' "$package" 2>/dev/null) == *' installed'* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "dev: installing ${missing[*]}" >&2
    # Steps that run side by side take turns: apt does not wait for the lock on its lists.
    {
        flock 9
        "${as_root[@]}" apt-get update -qq >&2
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-upgrade \
            --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
    } 9<scripts/common.sh
}

# unpack FOLDER PACKAGE...: puts the files of Debian packages in FOLDER, without installing them.
# A package may be NAME:arm64. NAME>PATTERN is NAME's dependency that matches PATTERN: for names
# with a version in them, which follows Debian's updates.
unpack() {
    local folder=$1 package chain pattern
    shift
    [[ -d $folder ]] && return
    command -v apt-get >/dev/null || fail "this step needs Debian's packages $*"
    local work=$PWD/$folder.partial
    local apt=(-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work"
        -o APT::Architectures=amd64,arm64 -o APT::Sandbox::User=root)
    rm -rf "$work"
    mkdir -p "$work/lists/partial"
    apt-get -qq "${apt[@]}" update
    for package; do
        IFS='>' read -ra chain <<<"$package"
        package=${chain[0]}
        for pattern in "${chain[@]:1}"; do
            package=$(apt-cache "${apt[@]}" depends "$package" | grep -o "$pattern[^ :>]*" |
                sed -n 1p) || fail "found no dependency $pattern of ${chain[0]}"
        done
        (cd "$work" && apt-get -qq "${apt[@]}" download "$package")
    done
    for package in "$work"/*.deb; do dpkg -x "$package" "$work/files"; done
    mv "$work/files" "$folder"
    rm -rf "$work"
}

# from_conda FOLDER ARGUMENT...: puts packages of conda-forge in FOLDER.
from_conda() {
    [[ -d $1/bin ]] && return
    command -v micromamba >/dev/null || fail "this step needs micromamba, to install ${*:2}"
    micromamba create -q -y -p "$1" -c conda-forge "${@:2}"
}

# Installs scripts/requirements.txt in target/venv.
python_tools() {
    cmp -s scripts/requirements.txt target/venv/requirements.txt && return
    need python3-venv
    python3 -m venv --clear target/venv
    target/venv/bin/pip install -q --disable-pip-version-check -r scripts/requirements.txt
    cp scripts/requirements.txt target/venv
}
