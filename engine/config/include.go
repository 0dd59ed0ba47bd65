package config

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

func (p *parser) include(from *file, base string, s *statement) {
	f, err := p.open(from, p.expand(from, base, s))
	if err == nil && len(base+s.scope) > MaxKeyLength {
		err = diag.Newf("the scope is longer than the limit of %d characters", MaxKeyLength)
	}
	if err != nil {
		p.findings.add(adviseOnStock(diag.From(err)).At(from.position(s.value)))
		return
	}
	p.included = append(p.included, f)
	p.read(f, base+s.scope)
}

// open reads a file to include, within the limits.
func (p *parser) open(from *file, name string) (*file, error) {
	if name == "" {
		return nil, diag.Newf("include names no file").Advise("write include FILE")
	}
	f := &file{fsys: from.fsys, layer: from.layer, parent: from}
	f.path, f.name = from.find(name)
	depth := 0
	for outer := from; outer != nil; outer = outer.parent {
		depth++
		if outer.path == f.path {
			return nil, diag.Newf("%s includes itself, a cycle that no limit on depth would end", f.name).Advise("remove this include")
		}
	}
	switch {
	case depth > MaxIncludeDepth:
		return nil, diag.Newf("includes nest deeper than the limit of %d", MaxIncludeDepth)
	case len(p.included) >= MaxIncludes:
		return nil, diag.Newf("there are more includes than the limit of %d", MaxIncludes)
	}
	var err error
	if f.text, err = input.ReadUpTo(f.fsys, f.path, MaxFileSize); err != nil {
		return nil, err
	}
	p.size += units.Bytes(len(f.text))
	if p.size > MaxTotalSize {
		return nil, diag.Newf("the included files are together larger than the limit of %v", MaxTotalSize)
	}
	return f, nil
}
