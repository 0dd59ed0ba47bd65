package bundle

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"testing/fstest"
)

func TestCacheCompilesEachSourceOnceAndStaysSmall(t *testing.T) {
	dir, compiled := t.TempDir(), 0
	load := func(version int) {
		t.Helper()
		source := fstest.MapFS{"main.go": {Data: []byte(strconv.Itoa(version))}}
		_, err := cached(dir, source, func() (*Program, error) {
			compiled++
			return NewProgram([]byte("wasm"), []byte("js")), nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	load(0)
	if load(0); compiled != 1 {
		t.Errorf("one source was compiled %d times", compiled)
	}

	for i, name := range []string{moduleFile, brotliFile} {
		files, _ := filepath.Glob(filepath.Join(dir, "*", name))
		if err := os.Truncate(files[0], 4); err != nil {
			t.Fatal(err)
		}
		if load(0); compiled != 2+i {
			t.Errorf("a damaged %s was used", name)
		}
	}

	for version := range 2 * keptBuilds {
		load(version)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != keptBuilds {
		t.Errorf("the cache has %d entries", len(entries))
	}
}
