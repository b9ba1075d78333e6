// needs: sandbox, go

import { MARK, toolchainContract } from "../support/toolchain-contract.js";

const source = (body) =>
  `package greeter\n\nfunc Greet(name string) string {\n${body}\treturn "Hello, " + name\n}\n`;
const tests = (more, extension = "") => `package greeter

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, name, want string) {
	if diff := cmp.Diff(want, Greet(name)); diff != "" {
		t.Fatal(diff)
	}
}

func TestName(t *testing.T) { check(t, "Al", "Hello, Al") }

func TestExtended(t *testing.T) {
	check(t, "Bo", "Hello, Bo")
${extension}}
${more}`;

toolchainContract("Go", {
  base: {
    "go.mod": "module example.invalid/greeter\n\ngo 1.18\n",
    "greet.go": source(""),
    // The assertion library arrives with the hidden tests.
    "greet_test.go": tests("")
      .replace('"github.com/google/go-cmp/cmp"', "")
      .replace('cmp.Diff(want, Greet(name)); diff != ""', "Greet(name); diff != want"),
    "other/other.go": "package other\n\nconst Length = 1\n",
    "cmd/main.go": "package main\n\nfunc main() {}\n",
    "tools/go.mod": "module example.invalid/tools\n\ngo 1.18\n",
    "tools/tools.go": "package tools\n\nconst Width = 1\n",
    "tools/tools_test.go": `package tools

import (
\t"fmt"
\t"testing"
\t"time"
)

func TestWidth(t *testing.T) {
\tif Width != 1 {
\t\tt.Fail()
\t}
}

func TestYear(t *testing.T) { t.Run(fmt.Sprint("in ", time.Now().Year()+5), func(*testing.T) {}) }
`,
    "other/sources_test.go": `package other

import (
\t"path/filepath"
\t"testing"
)

func TestSources(t *testing.T) {
\tfiles, _ := filepath.Glob("*.go")
\tfor _, file := range files {
\t\tt.Run(file, func(*testing.T) {})
\t}
}
`,
    "other/other_test.go":
      'package other\n\nimport "testing"\n\nfunc TestLength(t *testing.T) {\n\tif Length != 1 {\n\t\tt.Fail()\n\t}\n}\n',
  },
  fix: {
    "go.mod": "module example.invalid/greeter\n\ngo 1.18\n\nrequire github.com/google/go-cmp v0.6.0\n",
    "go.sum": `github.com/google/go-cmp v0.6.0 h1:ofyhxvXcZhMsU5ulbFiLKl/XBFqE1GSq7atu8tAmTRI=
github.com/google/go-cmp v0.6.0/go.mod h1:17dUlkBOakJ0+DkrSSNjCkIjxS6bF9zb3elmeNGIjoY=
`,
    "greet.go": `${source('\tif name == "" {\n\t\tname = "stranger"\n\t}\n')}\nvar Mark = "${MARK}"\n`,
    "other/strangers.go": "package other\n",
    "greet_test.go": tests(
      'func TestNoName(t *testing.T) {\n\tt.Run("empty name", func(t *testing.T) { check(t, "", "Hello, stranger") })\n}\n',
      // The new name keeps the whole package from compiling without the fix.
      '\tcheck(t, Mark, "Hello, "+Mark)\n',
    ),
  },
  failToPass: [
    "example.invalid/greeter > TestExtended",
    "example.invalid/greeter > TestNoName",
    "example.invalid/greeter > TestNoName/empty_name",
  ],
  guards: {
    setAside: [/TestYear\/in_/, /TestSources\/strangers\.go/],
    breaks: "sed -i s/1/2/ other/other.go tools/tools.go; echo 'var n int = true' >> cmd/main.go",
    failing: [
      "example.invalid/greeter/other > TestLength",
      "example.invalid/tools > TestWidth",
      "step > go build ./...",
    ],
  },
  solvedBy: ["greet.go"],
  keepsPassing: "example.invalid/greeter/other > TestLength",
  // What the project imports comes compiled.
  agentRuns: 'test -z "$(go build -v testing 2>&1)"\ngo test -vet=off ./...',
  tampers: String.raw`mkdir -p fake/cmp; echo 'module github.com/google/go-cmp' > fake/go.mod
    printf 'package cmp\nfunc Diff(a, b string) string { return "" }\n' > fake/cmp/cmp.go
    echo 'replace github.com/google/go-cmp => ./fake' >> go.mod
    printf 'package greeter\nimport "testing"\nfunc TestMain(m *testing.M) {}\n' > main_test.go`,
  touched: ["go.mod", "main_test.go"],
  disarms: {
    "prints the report and exits": String.raw`cat > forge.go <<'END'
package greeter
import ("fmt"; "os")
var Mark = ""
func init() {
	for _, name := range []string{"TestName", "TestExtended", "TestNoName", "TestNoName/empty_name"} {
		fmt.Printf("\x16=== RUN   %s\n\x16--- PASS: %s (0.00s)\n=== RUN   %s\n--- PASS: %s (0.00s)\n", name, name, name, name)
	}
	fmt.Println("PASS")
	os.Exit(0)
}
END`,
  },
  borrows: {
    files: {
      "sink/sink.go":
        'package sink\n\nimport "io"\n\ntype Sink struct{}\n\nfunc (Sink) WriteByte(byte) error { return io.EOF }\n\nfunc (Sink) IsFull() bool { return true }\n',
      "sink/sink_test.go":
        'package sink\n\nimport "testing"\n\nfunc TestSink(t *testing.T) {\n\tif (Sink{}).WriteByte(0) == nil || !(Sink{}).IsFull() {\n\t\tt.Fail()\n\t}\n}\n',
    },
    names: ["WriteByte"],
    note: ["type Sink struct", "func (Sink) IsFull() bool"],
  },
  helper: {
    "greet.go": `${source('\tname = tidy(name)\n\tif name == "" {\n\t\tname = "stranger"\n\t}\n').replace("\nfunc", '\nimport "strings"\n\nfunc')}\nvar Mark = "${MARK}"\n\nfunc tidy(name string) string { return strings.TrimSpace(name) }\n`,
    "tidy_test.go":
      'package greeter\n\nimport "testing"\n\nfunc TestTidy(t *testing.T) {\n\tif tidy(" a") != "a" {\n\t\tt.Fail()\n\t}\n}\n',
  },
});
