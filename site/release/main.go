// Command release makes everything that is published: an archive of the program for each system, with the
// page built in, and the static site, toruscope.html and their checksums. Run it from the root of the module:
//
//	go run ./site/release
package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/support/version"
	"github.com/toruscope/toruscope/site/bundle"
)

const (
	allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"
	stem       = "toruscope-" + version.Number
)

func main() {
	dir := flag.String("o", "dist", "the folder to write to")
	targets := flag.String("targets", allTargets, "the systems to build for, as OS/ARCH")
	base := flag.String("base", "", "the public URL that the site's share links start with")
	flag.Parse()
	log.SetFlags(0)
	if err := release(context.Background(), *dir, strings.Split(*targets, ","), *base); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(ctx context.Context, dir string, targets []string, base string) error {
	page, err := bundle.Compile(ctx, ".")
	if err != nil {
		return err
	}
	papers, err := readPapers(ctx)
	if err != nil {
		return err
	}
	out, err := siteFiles(page, base, papers)
	if err != nil {
		return err
	}
	for _, target := range targets {
		log.Print("building for ", target)
		name, archive, err := programArchive(ctx, page, target, papers)
		if err != nil {
			return err
		}
		out[name] = archive
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(out)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(out[name]), name)
	}
	out["SHA256SUMS"] = sums
	return out.Write(dir)
}

func siteFiles(page *bundle.Program, base string, papers folder) (bundle.Site, error) {
	site, err := bundle.NewSite(page, base)
	if err != nil {
		return nil, err
	}
	files := folder{licence: papers[licence], notices: papers[notices]}
	for name, data := range site {
		files.add(name, data, 0o644)
	}
	archive, err := files.zip(stem + "-site")
	return bundle.Site{stem + "-site.zip": archive, bundle.SingleFile: site[bundle.SingleFile]}, err
}

func programArchive(ctx context.Context, page *bundle.Program, target string, papers folder) (name string, archive []byte, err error) {
	goos, goarch, _ := strings.Cut(target, "/")
	program, err := build(ctx, page, goos, goarch)
	if err != nil {
		return "", nil, err
	}
	name, files := stem+"-"+goos+"-"+goarch, maps.Clone(papers)
	if goos == "windows" {
		files.add("toruscope.exe", program, 0o755)
		archive, err = files.zip(name)
		return name + ".zip", archive, err
	}
	files.add("toruscope", program, 0o755)
	archive, err = files.tarGz(name)
	return name + ".tar.gz", archive, err
}

// build compiles the program with the page laid over site/bundle/prebuilt, which leaves the checkout as it is.
func build(ctx context.Context, page *bundle.Program, goos, goarch string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "toruscope-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	files, replace := page.Files(), map[string]string{}
	for name := range files {
		replace[filepath.Join("site", "bundle", "prebuilt", name)] = filepath.Join(scratch, name)
	}
	if files["overlay.json"], err = json.Marshal(struct{ Replace map[string]string }{replace}); err != nil {
		return nil, err
	}
	if err := files.Write(scratch); err != nil {
		return nil, err
	}
	output := filepath.Join(scratch, "toruscope")
	_, err = bundle.Go(ctx, ".", goos, goarch, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w",
		"-overlay", filepath.Join(scratch, "overlay.json"), "-o", output, ".")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}
