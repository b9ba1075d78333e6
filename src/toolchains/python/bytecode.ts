import { INSIDE } from "../../domain/inside.js";
import { quoted } from "../shell.js";

/** A .pyc is a header of 16 bytes, which holds its source's time and size (PEP 552), and then the code. */
const PROGRAM = `
import hashlib, importlib.util as util, marshal, os, pathlib, struct, sys, sysconfig
shared = pathlib.Path(sys.argv[1])
files = sorted(pathlib.Path(sysconfig.get_path("purelib")).rglob("*.py"))

def compile_one(file):
    source, stat = file.read_bytes(), file.stat()
    key = hashlib.sha256(util.MAGIC_NUMBER + bytes(file) + source).hexdigest()
    kept = shared / key[:2] / key
    if not kept.exists():
        code = marshal.dumps(compile(source, str(file), "exec", dont_inherit=True))
        kept.parent.mkdir(parents=True, exist_ok=True)
        part = kept.with_suffix("." + os.urandom(8).hex())
        part.write_bytes(code)
        part.replace(kept)
    target = pathlib.Path(util.cache_from_source(str(file)))
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(util.MAGIC_NUMBER + struct.pack("<III", 0, int(stat.st_mtime), stat.st_size) + kept.read_bytes())

workers = min(os.cpu_count() or 1, 8)
for worker in range(workers):
    if os.fork() == 0:
        for file in files[worker::workers]:
            try:
                compile_one(file)
            except Exception:
                pass
        os._exit(0)
for worker in range(workers):
    os.wait()
`;

/** Compiles a virtualenv's packages. A file that any earlier install compiled is copied, which is several times quicker. */
export const COMPILE_PACKAGES = `python -W ignore -c ${quoted(PROGRAM)} "${INSIDE.downloads}/bytecode" || true`;
