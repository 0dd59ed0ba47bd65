package platform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// maxHosts keeps counts from overflowing. The limits on a machine are lower, and are checked when it is built.
const maxHosts = 1 << 30

// cluster is a <cluster> on its way to being a config. Reading an attribute
// removes it, so that any left at the end are known not to have been honoured.
type cluster struct {
	at         diag.Position
	id         string
	attributes map[string]string

	lines    []string
	warnings []*diag.Diagnostic
	err      *diag.Diagnostic // the first
}

func (c *cluster) fail(format string, args ...any) *diag.Diagnostic {
	d := diag.Errorf(c.at, format, args...)
	if c.err == nil {
		c.err = d
	}
	return d
}

func (c *cluster) warnAt(at diag.Position, format string, args ...any) {
	switch {
	case len(c.warnings) < maxWarnings:
		c.warnings = append(c.warnings, diag.Errorf(at, format, args...).AsWarning())
	case len(c.warnings) == maxWarnings:
		c.warnings = append(c.warnings, diag.Errorf(at, "more of the file is left out than is listed").AsWarning())
	}
}

func (c *cluster) take(name string) string {
	value := strings.Join(strings.Fields(c.attributes[name]), "")
	delete(c.attributes, name)
	return value
}

// quantity returns an attribute as written, which a config reads alike, and its value. An absent one is "" and 0.
func quantity[T any](c *cluster, name string, parse func(string) (T, error)) (text string, value T) {
	text = c.take(name)
	if text == "" {
		return text, value
	}
	value, err := parse(text)
	if err != nil {
		d := diag.From(err)
		c.fail("in %s, %s", name, d.Message).Advice = d.Advice
	}
	return text, value
}

// bandwidth returns "" for one that is absent or zero, which SimGrid takes to mean that there is no such link.
func (c *cluster) bandwidth(name string) string {
	if text, value := quantity(c, name, units.ParseBandwidth); value > 0 {
		return text
	}
	return ""
}

// choice returns one of the options, in capitals. The first is the default.
func (c *cluster) choice(name string, options ...string) string {
	value := c.take(name)
	if value == "" {
		return options[0]
	}
	if !slices.Contains(options, strings.ToUpper(value)) {
		c.fail("%s=%q is not known", name, value).Advise("use %s", words.Or(options))
	}
	return strings.ToUpper(value)
}

// flops reads a speed such as "1Gf" or "2.5gigaflops". Of a list of power states, it takes the first, as SimGrid does.
func (c *cluster) flops(text string) units.Frequency {
	first, _, _ := strings.Cut(text, ",")
	number := strings.NewReplacer("flops", "", "f", "", "kilo", "k", "mega", "M", "giga", "G", "tera", "T", "peta", "P").Replace(strings.ToLower(first))
	speed, err := units.ParseFrequency(number + "Hz")
	if err != nil || speed == 0 {
		c.fail("speed=%q is not a rate of computing", text).Advise("write one such as 1Gf")
	}
	return speed
}

// hosts counts the numbers in a radical such as "0-7,10".
func (c *cluster) hosts() int {
	radical, count := c.take("radical"), 0
	for part := range strings.SplitSeq(radical, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, err1 := strconv.ParseInt(from, 10, 31)
		last, err2 := strconv.ParseInt(to, 10, 31)
		count += int(last-first) + 1
		if err1 != nil || err2 != nil || last < first || count > maxHosts {
			c.fail("radical=%q is not a list of host numbers, within the limit of %d", radical, maxHosts).Advise(`write one such as "0-63"`)
			return 1
		}
	}
	return count
}

// parameters reads topo_parameters as lists of positive numbers, or returns nil if fits refuses them.
func (c *cluster) parameters(example string, fits func(lists [][]int) bool) [][]int {
	text := strings.TrimSpace(c.attributes["topo_parameters"]) // with its spaces, which may be all that parts the numbers
	c.take("topo_parameters")
	var lists [][]int
	ok := true
	for list := range strings.SplitSeq(strings.TrimSuffix(text, ";"), ";") {
		var numbers []int
		for _, field := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",xX×[] \t\n", r) }) {
			n, err := strconv.ParseInt(field, 10, 31)
			ok = ok && err == nil && n > 0
			numbers = append(numbers, int(n))
		}
		ok = ok && len(numbers) > 0
		lists = append(lists, numbers)
	}
	if !ok || !fits(lists) {
		c.fail("topo_parameters=%q does not describe this topology", text).Advise("write it like %q", example)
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
