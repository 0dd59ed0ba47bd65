package bundle

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// keptBuilds is how many compiled pages stay in the cache, so that a few versions can be in use side by side.
const keptBuilds = 4

// prebuilt is empty but for a note. A release overlays it with a Program.
//
//go:embed prebuilt
var prebuilt embed.FS

// Page returns the compiled page: the one built into a release, or else the one for source, from the user's cache.
func Page(ctx context.Context, source fs.FS, log io.Writer) (*Program, error) {
	if dir, err := fs.Sub(prebuilt, "prebuilt"); err == nil {
		if p, err := ReadProgram(dir); err == nil {
			return p, nil
		}
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return compileCopy(ctx, source, log)
	}
	return cached(filepath.Join(dir, "toruscope"), source, func() (*Program, error) { return compileCopy(ctx, source, log) })
}

// cached returns the program for source from the cache in dir, and calls compile if it is not there.
// A cache that cannot be written costs only time, so those errors are dropped.
func cached(dir string, source fs.FS, compile func() (*Program, error)) (*Program, error) {
	key, err := fingerprint(source)
	if err != nil {
		return nil, err
	}
	entry := filepath.Join(dir, "page-"+key)
	if p, err := ReadProgram(os.DirFS(entry)); err == nil && p.intact() {
		_ = os.Chtimes(entry, time.Time{}, time.Now())
		return p, nil
	}
	p, err := compile()
	if err == nil && p.Files().Write(entry) == nil {
		prune(dir)
	}
	return p, err
}

func (p *Program) intact() bool {
	module, err := gunzip(p.Module)
	same, _ := fromBrotli(p.Brotli) // which has no checksum of its own
	return err == nil && bytes.Equal(module, same) && len(p.Loader) > 0
}

func fingerprint(source fs.FS) (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, runtime.Version())
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(source, name)
		fmt.Fprintf(sum, "%s %d\n%s", name, len(data), data)
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:10]), err
}

func compileCopy(ctx context.Context, source fs.FS, log io.Writer) (*Program, error) {
	fmt.Fprintln(log, "Compiling the page. This happens once for each version.")
	dir, err := os.MkdirTemp("", "toruscope-source-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, source); err != nil {
		return nil, err
	}
	return Compile(ctx, dir)
}

// prune removes all but the builds that were used last.
func prune(dir string) {
	entries, _ := fs.Glob(os.DirFS(dir), "page-*")
	used := func(entry string) time.Time {
		if info, err := os.Stat(filepath.Join(dir, entry)); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	slices.SortFunc(entries, func(a, b string) int { return used(b).Compare(used(a)) })
	for _, entry := range entries[min(keptBuilds, len(entries)):] {
		_ = os.RemoveAll(filepath.Join(dir, entry))
	}
}
