package platform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// maxHosts keeps counts from overflowing. The limits on a machine are lower, and are checked when it is built.
const maxHosts = 1 << 30

// findings are what is wrong with a file.
type findings struct {
	warnings []*diag.Diagnostic
	err      *diag.Diagnostic // the first
}

func (f *findings) failure() error {
	if f.err == nil {
		return nil
	}
	return f.err
}

func (f *findings) warnAt(at diag.Position, format string, args ...any) {
	switch {
	case len(f.warnings) < maxWarnings:
		f.warnings = append(f.warnings, diag.Errorf(at, format, args...).AsWarning())
	case len(f.warnings) == maxWarnings:
		f.warnings = append(f.warnings, diag.Errorf(at, "more of the file is left out than is listed").AsWarning())
	}
}

// reader reads the attributes of an element. Reading one removes it, so that any left at the end are known not to have been honoured.
type reader struct {
	*findings
	tag        *element
	attributes map[string]string
}

func (f *findings) reader(e *element) *reader { return &reader{f, e, maps.Clone(e.attributes)} }

func (r *reader) fail(format string, args ...any) *diag.Diagnostic {
	d := diag.Errorf(r.tag.at, format, args...)
	if r.err == nil {
		r.err = d
	}
	return d
}

// warnOfRest names the attributes that have not been read.
func (r *reader) warnOfRest() {
	for _, name := range slices.Sorted(maps.Keys(r.attributes)) {
		if value := r.attributes[name]; value != "" {
			r.warnAt(r.tag.at, "%s=%q is not applied to the %s %q", name, value, r.tag.name, r.tag.attributes["id"])
		}
	}
}

// name returns an attribute that must be given, and may have spaces inside.
func (r *reader) name(attribute string) string {
	value := strings.Join(strings.Fields(r.attributes[attribute]), " ")
	if delete(r.attributes, attribute); value == "" {
		r.fail("<%s> has no %s", r.tag.name, attribute).Advise(`add %s="..."`, attribute)
	}
	return value
}

func (r *reader) take(name string) string {
	value := strings.Join(strings.Fields(r.attributes[name]), "")
	delete(r.attributes, name)
	return value
}

// quantity returns an attribute as written, which a config reads alike, and its value. An absent one is "" and 0.
func quantity[T any](r *reader, name string, parse func(string) (T, error)) (text string, value T) {
	text = r.take(name)
	if text == "" {
		return text, value
	}
	value, err := parse(text)
	if err != nil {
		d := diag.From(err)
		r.fail("in %s, %s", name, d.Message).Advice = d.Advice
	}
	return text, value
}

// bandwidth returns "" for one that is absent or zero, which SimGrid takes to mean that there is no such link.
func (r *reader) bandwidth(name string) string {
	if text, value := quantity(r, name, units.ParseBandwidth); value > 0 {
		return text
	}
	return ""
}

// choice returns one of the options, in capitals. The first is the default.
func (r *reader) choice(name string, options ...string) string {
	value := r.take(name)
	if value == "" {
		return options[0]
	}
	if !slices.Contains(options, strings.ToUpper(value)) {
		r.fail("%s=%q is not known", name, value).Advise("use %s", words.Or(options))
	}
	return strings.ToUpper(value)
}

// flops reads a speed such as "1Gf" or "2.5gigaflops".
func (r *reader) flops(text string) units.Frequency {
	number := strings.NewReplacer("flops", "", "f", "", "kilo", "k", "mega", "M", "giga", "G", "tera", "T", "peta", "P").Replace(strings.ToLower(text))
	speed, err := units.ParseFrequency(number + "Hz")
	if err != nil || speed == 0 {
		r.fail("speed=%q is not a rate of computing", text).Advise("write one such as 1Gf")
	}
	return speed
}

// radical returns the first and last numbers of each range in a list such as "0-7,10", and how many numbers there are.
func (r *reader) radical() (ranges [][2]int, count int) {
	radical := r.take("radical")
	for part := range strings.SplitSeq(radical, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, err1 := strconv.ParseInt(from, 10, 31)
		last, err2 := strconv.ParseInt(to, 10, 31)
		count += int(last-first) + 1
		if err1 != nil || err2 != nil || last < first || count > maxHosts {
			r.fail("radical=%q is not a list of host numbers, within the limit of %d", radical, maxHosts).Advise(`write one such as "0-63"`)
			return nil, 1
		}
		ranges = append(ranges, [2]int{int(first), int(last)})
	}
	return ranges, count
}

// parameters reads topo_parameters as lists of positive numbers, or returns nil if fits refuses them.
func (r *reader) parameters(example string, fits func(lists [][]int) bool) [][]int {
	text := strings.TrimSpace(r.attributes["topo_parameters"]) // with its spaces, which may be all that parts the numbers
	r.take("topo_parameters")
	var lists [][]int
	ok := true
	for list := range strings.SplitSeq(strings.TrimSuffix(text, ";"), ";") {
		var numbers []int
		for _, field := range strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(",xX×[] \t\n", c) }) {
			n, err := strconv.ParseInt(field, 10, 31)
			ok = ok && err == nil && n > 0
			numbers = append(numbers, int(n))
		}
		ok = ok && len(numbers) > 0
		lists = append(lists, numbers)
	}
	if !ok || !fits(lists) {
		r.fail("topo_parameters=%q does not describe this topology", text).Advise("write it like %q", example)
		return nil
	}
	return lists
}

func product(numbers ...int) int {
	p := 1
	for _, n := range numbers {
		p = min(p*n, maxHosts+1)
	}
	return p
}
