package engine_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/toruscope/toruscope/"

// stages is the data flow of docs/architecture.md. A folder stands for those below it too, and "." is package engine.
// A package may import those of its own stage, and of the stages that it uses.
var stages = []struct{ name, folders, uses string }{
	{"basics", "diag units support workload/program workload/graph", ""},
	{"formats", "formats", "basics"},
	{"config", "config", "basics"},
	{"machine", "machine", "basics"},
	{"routing", "machine/routing machine/fabric", "basics formats config machine"},
	{"schedules", "workload/collective", "basics machine"},
	{"workload", "workload", "basics formats config machine schedules"},
	{"simulation", "sim", "basics config machine routing"},
	{"result", "result observe formats/paje formats/perfetto", "basics config machine routing schedules workload simulation"},
	{"api", ".", "basics config machine routing workload simulation result"},
	{"studies", "observe/export study share", "basics formats config machine schedules workload simulation result api"},
	{"programs", "cli bench", "basics formats config machine routing schedules workload simulation result api studies"},
	{"tests", "support/reftest support/enginetest", "basics config result api"},
}

// stageOf returns the index of a folder's stage, or -1.
func stageOf(folder string) int {
	for i, s := range stages {
		if slices.Contains(strings.Fields(s.folders), folder) {
			return i
		}
	}
	if strings.Contains(folder, "/") {
		return stageOf(path.Dir(folder))
	}
	return -1
}

// eachSource visits the engine's Go files, less its tests.
func eachSource(t *testing.T, visit func(name string, file *ast.File)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// mayImport reports whether a package of a stage may import a path.
func mayImport(stage int, imported string) bool {
	s := stages[stage]
	if folder, ours := strings.CutPrefix(imported, module+"engine"); ours {
		other := stageOf(path.Join(".", folder))
		return other == stage || other >= 0 && slices.Contains(strings.Fields(s.uses), stages[other].name)
	}
	switch root, _, _ := strings.Cut(imported, "/"); {
	case strings.HasPrefix(imported, module):
		return imported == module+"assets/presets"
	case imported == "syscall/js":
		return false
	case root == "os" || root == "syscall" || root == "net":
		return s.name == "programs" || s.name == "tests"
	}
	return true
}

func TestImportsRunOneWay(t *testing.T) {
	eachSource(t, func(name string, file *ast.File) {
		stage := stageOf(path.Dir(name))
		if stage < 0 {
			t.Fatalf("%s is in none of the stages", name)
		}
		for _, spec := range file.Imports {
			if !mayImport(stage, strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s, in the stage %q, imports %s", name, stages[stage].name, spec.Path.Value)
			}
		}
	})
}

// Two simulations share a process, so nothing may be there for a caller to change.
func TestOnlyErrorsAreExportedVariables(t *testing.T) {
	eachSource(t, func(name string, file *ast.File) {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.VAR {
				continue
			}
			for _, spec := range group.Specs {
				for _, id := range spec.(*ast.ValueSpec).Names {
					if id.IsExported() && !strings.HasPrefix(id.Name, "Err") {
						t.Errorf("%s exports the variable %s", name, id.Name)
					}
				}
			}
		}
	})
}
