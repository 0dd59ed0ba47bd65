package config

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
)

// Set returns text with a key given a value. It changes the line that decides the key or, if that is in an
// included file or there is none, adds a line in the text's own style. Comments and layout stay as they are.
// The includes are read from fsys, which may be nil.
func Set(text string, fsys fs.FS, key, value string) string {
	key, spellings := spellingsOf(key)
	value = protect(value)
	text = remove(text, func(s *statement) bool { return s.kind == removal && s.path == key })

	e := decidingEntry(text, fsys, spellings)
	if e != nil && e.file.parent == nil {
		if e.value.start == e.value.end {
			value = pad(text, e.value.start, value)
		}
		return splice(text, e.value.start, e.value.end, value)
	}
	if e != nil && strings.HasPrefix(e.key, appPrefix+".") {
		key = e.key // nothing else wins over it
	}

	o := lex(text)
	if edited, ok := o.insertAmongKin(text, key, value); ok {
		if e := decidingEntry(edited, fsys, spellings); e != nil && e.file.parent == nil {
			return edited
		}
	}
	return o.appendLine(text, "", key, " = "+value)
}

// Unset returns text with a key left to its default: its lines are removed, and an "unset" is added if an include sets it.
func Unset(text string, fsys fs.FS, key string) string {
	_, spellings := spellingsOf(key)
	text = remove(text, func(s *statement) bool { return s.kind == assignment && slices.Contains(spellings, s.path) })
	for _, name := range spellings {
		if decidingEntry(text, fsys, []string{name}) != nil {
			text = lex(text).appendLine(text, "unset ", name, "")
		}
	}
	return text
}

// Fix returns text with the Replacement of a diagnostic about it put in. It reports false if there is none.
func Fix(text string, d *diag.Diagnostic) (string, bool) {
	lines := strings.SplitAfter(text, "\n")
	if d.Replacement == "" || d.Line < 1 || d.Line > len(lines) {
		return text, false
	}
	line := []rune(input.Clean(lines[d.Line-1]))
	start, end := d.Column-1, d.Column-1+d.Length
	if start < 0 || end < start || end > len(line) {
		return text, false
	}
	lines[d.Line-1] = string(line[:start]) + d.Replacement + string(line[end:])
	return strings.Join(lines, ""), true
}

// spellingsOf returns the proper name of a key, and every name that sets it.
func spellingsOf(name string) (string, []string) {
	if k, ok := Lookup(name); ok {
		return k.Name, k.spellings()
	}
	name = strings.ToLower(name)
	return name, []string{name}
}

// decidingEntry reads text as it is, faults and all, and returns the assignment that wins.
func decidingEntry(text string, fsys fs.FS, spellings []string) *entry {
	if fsys == nil {
		fsys = input.Files{}
	}
	p := newParser()
	p.read(&file{text: text, fsys: fsys, layer: textLayer}, "")
	return p.winner(spellings)
}

// protect puts quotes around a value that would not otherwise be read back as it is.
func protect(value string) string {
	value = strings.ReplaceAll(input.Clean(value), "\n", " ")
	for _, marks := range append([][2]string{{}}, quoteMarks()...) {
		written := marks[0] + value + marks[1]
		o := lex("k = " + written + " }")
		if len(o.statements) == 1 && o.statements[0].text == value && written != "" && written[0] != '$' {
			return written
		}
	}
	return `"` + strings.ReplaceAll(value, `"`, "") + `"`
}

// pad keeps a value that goes where there was none from touching its neighbours.
func pad(text string, at int, value string) string {
	if text[at-1] != ' ' {
		value = " " + value
	}
	if at < len(text) && text[at] != '\n' {
		value += " "
	}
	return value
}

func splice(text string, start, end int, with string) string { return text[:start] + with + text[end:] }

// lineAround returns the bounds of the lines that a span lies on, without the last line end.
func lineAround(text string, s span) (start, end int) {
	rest, _, _ := strings.Cut(text[s.end:], "\n")
	return strings.LastIndexByte(text[:s.start], '\n') + 1, s.end + len(rest)
}

// remove drops statements, and the lines that they leave empty.
func remove(text string, unwanted func(*statement) bool) string {
	var kept strings.Builder
	from := 0
	for _, s := range lex(text).statements {
		if !unwanted(&s) {
			continue
		}
		start, end := lineAround(text, s.all)
		after := strings.TrimLeftFunc(text[s.all.end:end], isSpace)
		if after == "" && strings.TrimFunc(text[start:s.all.start], isSpace) == "" {
			end = min(end+1, len(text))
		} else {
			start, end = s.all.start, end-len(after)
		}
		kept.WriteString(text[from:start])
		from = end
	}
	return kept.String() + text[from:]
}
