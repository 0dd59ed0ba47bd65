// Package diag describes what is wrong with a user's input as data, so that
// the terminal can print it and the editor can underline it.
package diag

import (
	"fmt"
	"strings"
)

// Position is a place in a user's file. Lines and columns count from 1, and 0 means unknown.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"` // in characters, not bytes
	Length int    `json:"length,omitempty"` // characters to underline
}

// Severity says whether a diagnostic stops the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one finding. As an error it means bad input, as opposed to a failed run.
type Diagnostic struct {
	Position
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`          // what is wrong
	Advice   string   `json:"advice,omitempty"` // what to do
	// Replacement, put in place of the underlined text, mends the fault.
	Replacement string `json:"replacement,omitempty"`
	// Key is the config key at fault. Packages that never see the text set it in place of a position.
	Key string `json:"key,omitempty"`
	// NoEffect marks a warning that nothing in the experiment reads Key.
	NoEffect bool `json:"no_effect,omitempty"`
	// MissingFile names a file that the input needs and that could not be found.
	MissingFile string `json:"missing_file,omitempty"`
}

// Errorf returns an error at a position.
func Errorf(at Position, format string, args ...any) *Diagnostic {
	return &Diagnostic{Position: at, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Newf returns an error with no position. A caller that knows the place may add it with At.
func Newf(format string, args ...any) *Diagnostic { return Errorf(Position{}, format, args...) }

// KeyErrorf returns an error about the value of a config key.
func KeyErrorf(key, format string, args ...any) *Diagnostic {
	return &Diagnostic{Key: key, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Unreadf returns the warning that nothing in an experiment reads a key.
func Unreadf(key, format string, args ...any) *Diagnostic {
	d := KeyErrorf(key, format, args...).AsWarning()
	d.NoEffect = true
	return d
}

// Advise sets what to do about d, and returns d.
func (d *Diagnostic) Advise(format string, args ...any) *Diagnostic {
	d.Advice = fmt.Sprintf(format, args...)
	return d
}

// AsWarning makes d a warning, and returns d.
func (d *Diagnostic) AsWarning() *Diagnostic {
	d.Severity = Warning
	return d
}

// Error returns "file:line:column: what is wrong; what to do", leaving out what is unknown.
func (d *Diagnostic) Error() string {
	var b strings.Builder
	if d.File != "" {
		b.WriteString(d.File + ":")
	}
	if d.Line > 0 {
		fmt.Fprintf(&b, "%d:%d:", d.Line, max(d.Column, 1))
	}
	if b.Len() > 0 {
		b.WriteByte(' ')
	}
	b.WriteString(d.Message)
	if d.Advice != "" {
		b.WriteString("; " + d.Advice)
	}
	return b.String()
}
