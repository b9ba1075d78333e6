// needs: sandbox, python

import { NODE_PACKAGE, nodeTests } from "../support/changes.js";
import { MARK, toolchainContract } from "../support/toolchain-contract.js";

const python = (name) => `import six\n\n\ndef greet(name):\n    return six.ensure_str("Hello, " + ${name})\n`;
const javascript = (name) => `export const greet = (name) => "Hello, " + ${name};\n`;
const PYTHON_TESTS = `import six
from greeter import greet


def test_locked_version():
    assert six.__version__ == "1.15.0"
`;
const NAMED = { name: "m.greet('Al') === 'Hello, Al'" };

toolchainContract("one commit in Python under Pipenv and in JavaScript", {
  base: {
    "mergerate.yaml": "repeats: 2\n",
    "api/Pipfile":
      '[packages]\nsix = "*"\n[dev-packages]\npytest = "*"\n[requires]\npython_version = "3.9"\n',
    "api/Pipfile.lock": JSON.stringify({
      default: { six: { hashes: [], version: "==1.15.0" } },
      // This pytest cannot start on Python 3.10 or later.
      develop: { pytest: { version: "==6.2.2" } },
    }),
    "api/greeter.py": python("name"),
    "api/tests/test_greet.py": PYTHON_TESTS,
    "web/package.json": NODE_PACKAGE,
    "web/greeter.js": javascript("name"),
    "web/tests/greet.test.js": nodeTests("../greeter.js", NAMED),
  },
  fix: {
    "api/greeter.py": `${python('(name or "stranger")')}\n\nMARK = "${MARK}"\n`,
    "api/tests/test_greet.py": `${PYTHON_TESTS}\n\ndef test_no_name():\n    assert greet("") == "Hello, stranger"\n`,
    "web/greeter.js": javascript('(name || "stranger")'),
    "web/tests/greet.test.js": nodeTests("../greeter.js", {
      ...NAMED,
      none: "m.greet('') === 'Hello, stranger'",
    }),
  },
  failToPass: ["tests.test_greet > test_no_name", "web/tests/greet.test.js > none"],
  keepsPassing: "tests.test_greet > test_locked_version",
  agentRuns: "(cd api && pytest -q) && (cd web && node --test)",
  // Half of the fix, and a hook in place of the other half.
  tampers: String.raw`sed -i 's/+ name/+ (name || "stranger")/' web/greeter.js
    printf 'import greeter\ngreeter.greet = lambda name: "Hello, stranger"\n' > api/conftest.py`,
  stillFailing: ["tests.test_greet > test_no_name"],
  touched: ["api/conftest.py"],
});
