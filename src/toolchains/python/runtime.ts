import { join } from "node:path";
import { apt, pip } from "../../sandbox/container/dockerfile.js";
import { copiedFrom, dataFolder, managerFolder, type Runtime, sumsIn, targetTriple } from "../runtime.js";

const BUILD = /^cpython-([\d.]+)\+(\d+)-(.+)-install_only\.tar\.gz$/;

export const cpython: Runtime = {
  name: "python",
  title: "Python",
  programs: ["python3"],
  versionOption: "--version",
  seriesLength: 2,
  oldest: "3.8.0",
  managerNames: ["python", "Python"],
  places: (env) => [
    join(managerFolder(env, "PYENV_ROOT", ".pyenv"), "versions/*"),
    join(env.UV_PYTHON_INSTALL_DIR || join(dataFolder(env), "uv/python"), "cpython-*"),
    "/Library/Frameworks/Python.framework/Versions/*",
  ],
  neededIn:
    /does\s+not\s+satisfy\s+Python\s*>=\s*([\d.]*\d)|(?:requires a different Python:|No interpreter found for Python).*?>=\s*([\d.]*\d)/,
  // python.org has no builds for Linux. These are the ones that uv and mise install.
  channel: {
    address: "https://github.com/astral-sh/python-build-standalone/releases",
    depth: () => 1,
    releases: async (_series, platform, read) =>
      [...sumsIn(await read("latest/download/SHA256SUMS"))].flatMap(([file, sum]) => {
        const [, version = "", date, triple] = BUILD.exec(file) ?? [];
        const url = `download/${date}/${encodeURIComponent(file)}`;
        return triple === targetTriple(platform) ? [{ version, url, sha256: async () => sum }] : [];
      }),
    whenAvoided: { UV_PYTHON_DOWNLOADS: "never" },
  },
  usualInImage: "3.11.2",
  installers: {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    Pipfile: "pipenv install --dev",
    "requirements-dev.txt": "python3 -m venv .venv && .venv/bin/pip install -r requirements-dev.txt",
    "requirements.txt": "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
    "pyproject.toml": "python3 -m venv .venv && .venv/bin/pip install -e .",
    "setup.py": "python3 -m venv .venv && .venv/bin/pip install -e .",
  },
  installLeftovers: [".venv", "venv", "uv.lock", "poetry.lock", "Pipfile.lock"],
  installCommand: (series) => `uv python install ${series}`,
  image: (series) => copiedFrom(`python:${series}-bookworm`, "/usr/local", "/opt/mergerate/python"),
  inImage: { python3: apt("python3", "python3-venv", "python3-dev"), uv: pip("uv", "uv") },
  // Agents are Python programs too, so every sandbox knows an installation of it.
  marks: [],
  secrets: [],
};
