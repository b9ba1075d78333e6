import type { SystemPackage } from "../../sandbox/system-packages.js";

/** How compilers, linkers, loaders and build scripts say that a file or program of the system is not there. */
export const ABSENT = new RegExp(
  [
    /fatal error: '?([\w./+-]+\.h(?:pp)?)(?:: No such file|' file not found)/,
    /\b(lib[\w+.-]+\.so)[\d.]*: cannot open shared object/,
    /cannot find -l([\w+-]+)/,
    /(?:No package|Package|The system library) ['"`]([\w+.-]+)['"`](?:,? required by [^,]*?,?)? (?:was )?(?:not )?found/,
    /Command 'pkg-config --exists (\w+)' returned non-zero/,
    /(?:Could not run |No such file or directory: ')(\w+[-_]config)\b/,
    /\b(\w+[-_]config|gcc|cc|g\+\+|make|cmake|ffmpeg|msgfmt)['`"]?(?: executable)?:? (?:command )?(?:not found|failed: No such file)/,
    /(?:not found: |Can't find |failed to find )(make|msgfmt|libmagic)\b/,
    /(no pq wrapper available)/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** By what is absent: its packages under apt, dnf, apk and Homebrew. */
const PACKAGES: [RegExp, apt: string, dnf: string, apk: string, brew: string][] = [
  [
    /mysql|mariadb/,
    "default-libmysqlclient-dev pkg-config",
    "mariadb-connector-c-devel",
    "mariadb-dev",
    "mariadb-connector-c pkgconf",
  ],
  [/libpq|pg_config|\bpq\b/, "libpq-dev", "libpq-devel", "libpq-dev", "libpq"],
  [/curl/, "libcurl4-openssl-dev libssl-dev", "libcurl-devel openssl-devel", "curl-dev", "curl"],
  [/openssl|^(lib)?(ssl|crypto)\b/, "libssl-dev pkg-config", "openssl-devel", "openssl-dev", "openssl"],
  [/^Python\.h/, "python3-dev", "python3-devel", "python3-dev", "python"],
  [/ffi/, "libffi-dev", "libffi-devel", "libffi-dev", "libffi"],
  [
    /libxml|xslt|xml2/,
    "libxml2-dev libxslt1-dev",
    "libxml2-devel libxslt-devel",
    "libxml2-dev libxslt-dev",
    "libxml2 libxslt",
  ],
  [/xmlsec/, "libxmlsec1-dev", "xmlsec1-devel", "xmlsec-dev", "libxmlsec1"],
  [/ldap|lber|sasl/, "libldap2-dev libsasl2-dev", "openldap-devel", "openldap-dev", "openldap"],
  [/krb5|gssapi/, "libkrb5-dev", "krb5-devel", "krb5-dev", "krb5"],
  [/sqlite/, "libsqlite3-dev", "sqlite-devel", "sqlite-dev", "sqlite"],
  [/^sql\.h|odbc/, "unixodbc-dev", "unixODBC-devel", "unixodbc-dev", "unixodbc"],
  [/^zlib|^z$/, "zlib1g-dev", "zlib-devel", "zlib-dev", "zlib"],
  [/jpeg/, "libjpeg-dev", "libjpeg-turbo-devel", "jpeg-dev", "jpeg-turbo"],
  [/yaml/, "libyaml-dev", "libyaml-devel", "yaml-dev", "libyaml"],
  [/^unicode\/|^(lib)?icu/, "libicu-dev", "libicu-devel", "icu-dev", "icu4c"],
  [
    /cairo|pango|pixman/,
    "libcairo2-dev libpango1.0-dev",
    "cairo-devel pango-devel",
    "cairo-dev pango-dev",
    "cairo pango",
  ],
  [/vips/, "libvips-dev", "vips-devel", "vips-dev", "vips"],
  [/gdal/, "libgdal-dev", "gdal-devel", "gdal-dev", "gdal"],
  [/rdkafka/, "librdkafka-dev", "librdkafka-devel", "librdkafka-dev", "librdkafka"],
  [/libmagic/, "libmagic1", "file-libs", "libmagic", "libmagic"],
  [/^libGL\b/, "libgl1", "mesa-libGL", "mesa-gl", "mesa"],
  [/^pkg-config$/, "pkg-config", "pkgconf", "pkgconf", "pkgconf"],
  [/^(gcc|cc|g\+\+|make|std\w+\.h)$/, "build-essential", "gcc gcc-c++ make", "build-base", "gcc make"],
  [/^cmake$/, "cmake", "cmake", "cmake", "cmake"],
  [/^ffmpeg$/, "ffmpeg", "ffmpeg-free", "ffmpeg", "ffmpeg"],
  [/^msgfmt$/, "gettext", "gettext", "gettext", "gettext"],
];

/** What a line of a log says is absent, with its packages if we know them. */
export function absentIn(line: string): { name: string; packages: SystemPackage | undefined } | undefined {
  const said = ABSENT.exec(line)?.slice(1).find(Boolean);
  if (said === undefined) return undefined;
  const name = said.includes(" pq ") ? "libpq" : said;
  const row = PACKAGES.find(([names]) => names.test(name));
  return { name, packages: row && { apt: row[1], dnf: row[2], apk: row[3], brew: row[4] } };
}
