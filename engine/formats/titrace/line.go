package titrace

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Limits on what a trace may ask for.
const (
	maxRanks = 1 << 21
	maxBytes = 1 << 40
)

// line hands out the fields of one line. After a fault it yields zeros, and keeps the first error.
type line struct {
	file   string
	number int
	text   string
	field  string // the last one taken
	end    int    // the offset just past it
	err    *diag.Diagnostic
}

// lines yields those that hold more than blanks and comments. Each is valid until the next.
func lines(file, text string) iter.Seq[*line] {
	return func(yield func(*line) bool) {
		l := &line{}
		for number := 1; text != ""; number++ {
			*l = line{file: file, number: number}
			l.text, text, _ = strings.Cut(text, "\n")
			l.text, _, _ = strings.Cut(l.text, "#")
			l.text, _, _ = strings.Cut(l.text, ";")
			if l.more() && !yield(l) {
				return
			}
		}
	}
}

// eachLine visits the lines until one has an error.
func eachLine(file, text string, visit func(*line)) error {
	for l := range lines(file, text) {
		visit(l)
		if l.err != nil {
			return l.err
		}
	}
	return nil
}

func blank(c byte) bool { return c == ' ' || c == '\t' }

// more reports whether a field is left.
func (l *line) more() bool {
	for l.end < len(l.text) && blank(l.text[l.end]) {
		l.end, l.field = l.end+1, ""
	}
	return l.end < len(l.text)
}

func (l *line) word() string {
	l.more()
	start := l.end
	for l.end < len(l.text) && !blank(l.text[l.end]) {
		l.end++
	}
	l.field = l.text[start:l.end]
	return l.field
}

// fail keeps the line's first error.
func (l *line) fail(d *diag.Diagnostic) {
	if l.err == nil {
		l.err = d
	}
}

func (l *line) failf(format string, args ...any) { l.fail(l.errorf(format, args...)) }

// errorf returns an error at the last field.
func (l *line) errorf(format string, args ...any) *diag.Diagnostic {
	column := utf8.RuneCountInString(l.text[:l.end-len(l.field)]) + 1
	return diag.Errorf(diag.Position{File: l.file, Line: l.number, Column: column, Length: utf8.RuneCountInString(l.field)}, format, args...)
}

func (l *line) expected(what string) {
	if l.field == "" {
		l.failf("the line ends where %s should be", what)
	} else {
		l.failf("expected %s, found %.40q", what, l.field)
	}
}

func (l *line) integer(what string) int32 {
	n, err := strconv.ParseInt(l.word(), 10, 32)
	if err != nil {
		l.expected(what)
		return 0
	}
	return int32(n)
}

// amount reads a number that is not negative. Counts may be written as 1e6.
func (l *line) amount(what string) float64 {
	x, err := strconv.ParseFloat(l.word(), 64)
	if err != nil || !(x >= 0 && x <= 1e30) {
		l.expected(what)
		return 0
	}
	return x
}

func (l *line) count() units.Bytes {
	x := l.amount("a count")
	if x > maxBytes {
		l.failf("this count is above the limit of %d", int64(maxBytes))
		return 0
	}
	return units.Bytes(x)
}

func (l *line) counts(n int) (counts []units.Bytes) {
	for len(counts) < n && l.err == nil {
		counts = append(counts, l.count())
	}
	return counts
}

// peer reads a rank, or one of the negative numbers that stand for wildcards and for MPI_PROC_NULL.
func (l *line) peer(ranks int) program.Rank {
	r := l.integer("a rank")
	if int(r) >= ranks {
		l.fail(l.errorf("there is no rank %d", r).Advise("this trace has ranks 0 to %d", ranks-1))
		return 0
	}
	return program.Rank(r)
}

func (l *line) rank(ranks int) program.Rank {
	r := l.peer(ranks)
	if r < 0 {
		l.expected("a rank")
	}
	return max(r, 0)
}

// tag reads the tag of a message. Any negative one is the wildcard.
func (l *line) tag() program.Tag { return max(program.Tag(l.integer("a tag")), program.AnyTag) }

// rest returns the fields that are left, and does not take them.
func (l *line) rest() []string { return strings.Fields(l.text[l.end:]) }

// root reads an optional rank.
func (l *line) root(ranks int) program.Rank {
	if !l.more() {
		return 0
	}
	return l.rank(ranks)
}

// typeSize reads an optional datatype, and returns its bytes.
func (l *line) typeSize(otherwise units.Bytes) units.Bytes {
	if !l.more() {
		return otherwise
	}
	code := l.integer("the code of a datatype")
	if code < 0 || int(code) >= len(typeSizes) {
		l.fail(l.errorf("datatype %d is a derived one, whose size the trace does not hold", code).
			Advise("give the count in bytes, with datatype 6"))
		return 0
	}
	return typeSizes[code]
}
