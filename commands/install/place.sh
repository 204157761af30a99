#!/bin/sh
# Installs or removes topocert's files, from one list. Run by make, which sets the variables.
# Usage: place.sh install|uninstall
set -eu
umask 022
action=$1

for folder in "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR" "$MANDIR"; do
    case $folder in
    /*) ;;
    *) echo "'$folder' is not an absolute path. Give one, as in PREFIX=\$HOME/.local" >&2 && exit 2 ;;
    esac
done

# place TARGET MAKER...: the maker is given the target's path last. An old file is removed, not
# written over, since it may be running.
place() {
    target=$DESTDIR$1
    shift
    rm -f "$target"
    if [ "$action" = install ]; then
        mkdir -p "${target%/*}"
        "$@" "$target"
    fi
}

header() { awk -f commands/install/header.awk "$1" >"$2"; }
guide() { $EMULATOR "$BUILD/write-guide" "$1" >"$2"; }
for_pkg_config() { printf '%s' "$1" | sed "s/[ \"'#\\\\]/\\\\&/g"; }

pkg_config_file() {
    # So that a program finds the library under any prefix, with no ldconfig.
    case $LIBDIR in
    /lib* | /usr/lib*) run_path= ;;
    *) run_path=" -Wl,-rpath,\${libdir}" ;;
    esac
    cat >"$1" <<END
prefix=$(for_pkg_config "$PREFIX")
libdir=$(for_pkg_config "$LIBDIR")
includedir=$(for_pkg_config "$INCLUDEDIR")

Name: topocert
Description: Certified bounds and persistence for topological regularisation
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir}$run_path -ltopocert
Libs.private: $PRIVATE_LIBRARIES
END
}

place "$BINDIR/topocert" install -m 755 "$BUILD/topocert"
place "$LIBDIR/libtopocert.a" install -m 644 "$BUILD/libtopocert.a"
place "$LIBDIR/libtopocert.so.$VERSION" install -m 755 "$BUILD/libtopocert.so"
place "$LIBDIR/$SONAME" ln -s "libtopocert.so.$VERSION"
place "$LIBDIR/libtopocert.so" ln -s "$SONAME"
place "$LIBDIR/pkgconfig/topocert.pc" pkg_config_file
place "$INCLUDEDIR/topocert/topocert.h" header commands/topocert.h
for file in $HEADERS; do
    place "$INCLUDEDIR/topocert/$file" header "$file"
done
place "$MANDIR/man1/topocert.1" guide topocert.1
place "$DATADIR/bash-completion/completions/topocert" guide topocert.bash
place "$DATADIR/zsh/site-functions/_topocert" guide topocert.zsh
place "$DATADIR/fish/vendor_completions.d/topocert.fish" guide topocert.fish
for file in README.md CHANGELOG.md CITATION.cff LICENSE docs/*.*; do
    place "$DATADIR/doc/topocert/$file" install -m 644 "$file"
done

if [ "$action" = install ]; then
    echo "Installed $DESTDIR$BINDIR/topocert, with its libraries, headers and manual."
    exit
fi
# Folders such as bin/ are not ours to remove, even if they are empty.
for folder in "$DESTDIR$INCLUDEDIR/topocert" "$DESTDIR$DATADIR/doc/topocert"; do
    [ ! -d "$folder" ] || find "$folder" -type d -empty -delete
done
