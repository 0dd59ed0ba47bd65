package widget

import (
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/site/job"
)

// Sentence dresses a message of the engine, which is written for a terminal, for the page.
// A first word that is a key or a file name keeps its case.
func Sentence(message string) string {
	first, _, _ := strings.Cut(message, " ")
	if first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	if message == "" || strings.ContainsAny(message[len(message)-1:], ".?!") {
		return message
	}
	return message + "."
}

// Count writes n with its thousands apart.
func Count[N ~int | ~int64](n N) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Counted writes n and a regular noun.
func Counted[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Problem words a diagnostic for the page, where the config needs no name.
func Problem(d *diag.Diagnostic) string {
	where := d.File
	switch {
	case d.Line > 0 && (d.File == job.MainFile || d.File == ""):
		where = "Line " + strconv.Itoa(d.Line)
	case d.Line > 0:
		where += ", line " + strconv.Itoa(d.Line)
	}
	text := Sentence(d.Message)
	if d.Advice != "" {
		text += " " + Sentence(d.Advice)
	}
	if where == "" {
		return text
	}
	return where + ": " + text
}

// Duration writes a time to four digits.
func Duration(seconds float64) string { return units.Seconds(rounded(seconds) * (1 + 1e-9)).String() }

func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 3, 64), 64)
	return x
}

// Size writes a volume of data to four digits.
func Size(b units.Bytes) string {
	number, unit, _ := strings.Cut(b.String(), " ")
	x, _ := strconv.ParseFloat(number, 64)
	return strconv.FormatFloat(rounded(x), 'f', -1, 64) + " " + unit
}

// Percent writes a fraction. Only nothing is "0%".
func Percent(fraction float64) string {
	if fraction > 0 && fraction < 0.005 {
		return "<1%"
	}
	return strconv.FormatFloat(100*fraction, 'f', 0, 64) + "%"
}

// NetworkTitle returns the name of a network as it is written in prose.
func NetworkTitle(name network.Name) string {
	if name == network.InNode {
		return "In node"
	}
	return sim.ModelNamed(name).Title
}

// Load writes a fraction of a link's bandwidth.
func Load(fraction float64) string { return strconv.FormatFloat(fraction, 'g', 3, 64) }
