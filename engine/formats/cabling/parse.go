package cabling

import (
	"iter"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// Parse reads cabling in any of the forms, which it tells apart by content.
// Name is the file's, for messages. An error is a *diag.Diagnostic.
func Parse(name, text string) (*Fabric, error) {
	if isSSTMacro(text) {
		return parseSSTMacro(name, text)
	}
	d := newDraft(name, text)
	scan, links := (&recordScanner{draft: d, node: -1}).scan, &linkScanner{draft: d}
	switch d.form {
	case Ports:
		scan = d.scanPortRow
	case Links:
		scan = links.scan
	}
	for n, line := range lines(text) {
		d.line = n
		if err := scan(line); err != nil {
			return nil, err
		}
	}
	if d.form == Links {
		if err := links.addCables(); err != nil {
			return nil, err
		}
	}
	if err := d.join(); err != nil {
		return nil, err
	}
	return d.fabric(), nil
}

// Detect reports whether text looks like cabling.
func Detect(text string) bool { return isSSTMacro(text) || formOf(text) != "" }

// formOf goes by the first line that describes a node. It returns "" if there is none.
func formOf(text string) Form {
	for _, line := range lines(text) {
		if _, _, ok := cutPortFields(line); ok {
			return Ports
		}
		if isLinkRow(line) {
			return Links
		}
		if _, _, rest, ok := cutRecordHead(line); ok {
			id, comment, quoted := enclosed(rest, '"', '"')
			switch {
			case quoted && guidOfID(id) != 0 && strings.Contains(comment, "#"):
				return Records
			case strings.HasPrefix(rest, `"`):
				return Net
			}
		}
	}
	return ""
}

// lines yields the lines that hold anything, with their numbers, undoing what
// a trip through mail or a word processor does to them.
func lines(text string) iter.Seq2[int, string] {
	if strings.Contains(text, "\xe2\x80") { // how all typographic marks begin
		text = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "–", "-").Replace(text)
	}
	return func(yield func(int, string) bool) {
		n := 0
		for line := range strings.Lines(text) {
			n++
			line = strings.TrimSpace(strings.TrimLeft(line, "> "))
			if line != "" && !yield(n, line) {
				return
			}
		}
	}
}

// errorf returns an error about a line of the file.
func (d *draft) errorf(line int, format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Position{File: d.file, Line: line}, format, args...)
}

// warn keeps the first few warnings; a file with more has the same trouble all through.
func (d *draft) warn(w *diag.Diagnostic) {
	const maxWarnings = 20
	if len(d.warnings) < maxWarnings {
		d.warnings = append(d.warnings, w.AsWarning())
	}
}

// saveAgain is the advice for a file that has lost a part.
func (d *draft) saveAgain() string {
	if d.form == Links {
		return "save the whole output of iblinkinfo, without options that choose nodes or ports"
	}
	return "save the whole output of ibnetdiscover again"
}

// malformed returns the error for a line that begins well and then lacks something.
func (d *draft) malformed(lacks string) *diag.Diagnostic {
	err := d.errorf(d.line, "this line is cut off or damaged: it lacks %s", lacks)
	if d.form == Net {
		return err.Advise(`write a node as Switch 8 "A", and a cable as [3] "B"[3]`)
	}
	return err.Advise("%s", d.saveAgain())
}
