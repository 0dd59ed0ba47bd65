// Package platform reads SimGrid's platform files. One that is a single <cluster> becomes the text of a config.
// Any other becomes a Platform, and a config that names the file.
package platform

import (
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

// The limits on a platform file.
const (
	MaxSize     = 16 * units.MiB
	MaxPoints   = 1 << 17 // hosts, routers and zones, unless the file is a single cluster
	MaxSearched = 2048    // members of a zone whose routes are searched for
	maxWarnings = 20
)

// SharingNote says which model an imported platform runs under, and how to get the other.
const SharingNote = "the platform's links are shared by plain max-min; for the times of smpirun's default model, set switch.flow.sharing = smpi"

// Detect reports whether a file is XML, and so is meant as a platform rather than as a config.
func Detect(name, text string) bool {
	return strings.HasSuffix(strings.ToLower(name), ".xml") || strings.HasPrefix(strings.TrimSpace(text), "<")
}

// Imported is a platform as an experiment.
type Imported struct {
	Config string
	Files  input.Files // that the config names
	// Warnings name what the file asks for and the config does not do. If there are no Files, the config repeats them as comments.
	// Otherwise Read gives them again.
	Warnings []*diag.Diagnostic
}

// Import returns the config of a text from input.Read. The error is a *diag.Diagnostic.
func Import(name, text string) (Imported, error) {
	root, err := parse(name, text)
	if err != nil {
		return Imported{}, err
	}
	found := &findings{}
	if e := loneCluster(root); e != nil {
		root.walk(found.leaveOut)
		config := newCluster(found.reader(e)).translate()
		return Imported{Config: config, Warnings: found.warnings}, found.failure()
	}
	p := read(root, found)
	if found.err != nil {
		return Imported{}, found.err
	}
	file := input.PlainName(name)
	return Imported{p.config(file), input.Files{file: text}, found.warnings}, nil
}

// Read returns all of a platform, and warnings that name what it leaves out. The error is a *diag.Diagnostic.
func Read(name, text string) (*Platform, []*diag.Diagnostic, error) {
	root, err := parse(name, text)
	if err != nil {
		return nil, nil, err
	}
	found := &findings{}
	p := read(root, found)
	return p, found.warnings, found.failure()
}

// loneCluster returns the <cluster> that is all of a machine, or nil.
func loneCluster(root *element) (cluster *element) {
	parts := 0
	root.walk(func(e *element) {
		switch e.name {
		case "cluster":
			cluster = e
			parts++
		case "host", "cabinet", "peer", "include":
			parts += 2
		}
	})
	if parts != 1 {
		return nil
	}
	return cluster
}

// leaveOut warns of an element that would change a result in SimGrid, and is not simulated.
func (f *findings) leaveOut(e *element) {
	switch id := e.attributes["id"]; e.name {
	case "platform", "zone", "as", "cluster", "config", "host", "router", "link", "backbone", "cabinet", "host_link",
		"route", "zoneroute", "asroute", "bypassroute", "bypasszoneroute", "bypassasroute", "link_ctn", "argument":
	case "prop": // any others are labels for the user's own program
		if e.parent == "config" {
			f.warnAt(e.at, "SimGrid's option %q is not applied", id)
		}
	default:
		if id != "" {
			id = fmt.Sprintf(" %q", id)
		}
		f.warnAt(e.at, "<%s>%s is left out", e.name, id)
	}
}

func (p *Platform) config(file string) string {
	var w writer
	w.comment("A SimGrid platform. Its file has the links and routes,")
	w.comment("and the hosts in the order in which ranks take them.")
	w.gap()
	w.model()
	w.set("topology.name", "file", "")
	w.set("topology.file", file, "")
	return w.String()
}
