# What the scripts in this folder share.

# Whether any of these programs is on the PATH.
has() {
    for program; do command -v "$program" >/dev/null && return; done
    return 1
}

apt_install() {
    if [ "$(id -u)" = 0 ]; then as_root=; else as_root=sudo; fi
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
