// The image holds this machine's own shell tools, Node, npm and git, so it takes seconds and needs no registry.
const PACK_IMAGE = `
set -e
programs=$(for name in sh bash env cat cp mv ln ls rm mkdir mkfifo chmod touch head tail sleep id sed grep tar uname \\
  dirname basename readlink sort tee tr wc true false gzip git; do command -v "/usr/bin/$name" || command -v "/bin/$name"; done)
libraries=$(ldd $programs "$0" | grep -o '/[^ ]* (0x' | cut -d' ' -f1 | sort -u)
mkdir -p root/usr/bin root/usr/local/bin root/usr/local/lib/node_modules root/etc/ssl/certs root/tmp
ln -s usr/bin root/bin
cp -L $programs root/usr/bin
# Native addons and agents link to these too.
libc=$(dirname "$(echo "$libraries" | grep '/libc.so')")
cp -L --parents $libraries "$libc/librt.so.1" "$libc/libutil.so.1" "$libc/libresolv.so.2" root
cp -L "$0" root/usr/local/bin/node
cp -L /etc/ssl/certs/ca-certificates.crt root/etc/ssl/certs
cp -RL "$(dirname "$(dirname "$(readlink -f "$(command -v npm)")")")" root/usr/local/lib/node_modules/npm
for name in npm npx; do ln -s "../lib/node_modules/npm/bin/$name-cli.js" "root/usr/local/bin/$name"; done
tar --owner=0 --group=0 -cf image.tar -C root .
rm -rf root`;

// The oldest release that apt offers. Where that is a recent one, or there is no apt, its tests are skipped.
const FETCH_OLD_BUBBLEWRAP = `
version=$(apt-cache madison bubblewrap | tail -n 1 | cut -d'|' -f2 | tr -d ' ')
apt-get download -qq "bubblewrap=$version" && dpkg-deb -x bubblewrap_*.deb . || echo "No old bubblewrap was found."`;

export default function install({ system, once, run }) {
  if (process.platform !== "linux") return;
  system({
    podman: "command -v podman",
    runc: "PATH=$PATH:/usr/sbin command -v runc",
    uidmap: "command -v newuidmap",
    ripgrep: "command -v rg",
  });
  once("container-image", [`a container image with Node ${process.version}`], (cwd) =>
    run("sh", ["-c", PACK_IMAGE, process.execPath], { cwd }),
  );
  once("old-bubblewrap", ["an old bubblewrap"], (cwd) => run("sh", ["-c", FETCH_OLD_BUBBLEWRAP], { cwd }));
}
