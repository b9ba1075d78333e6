const TRIAL = [
  'cd "$(mktemp -d)"',
  "echo 'def test_runs(): assert [1] == [1]' > test_runs.py",
  "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python -m pytest -q",
].join(" && ");

/**
 * The pytest of an old commit may not start on today's Python. This install command tries it, and if it fails puts
 * the last of version 7 in its place, which still has what version 8 took away from old tests.
 */
export const MEND_OLD_PYTEST = `(${TRIAL}) >/dev/null 2>&1 || uv pip install --no-config 'pytest>=7.4.4,<8' 'py>=1.11' || true`;
