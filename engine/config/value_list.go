package config

import (
	"strings"
	"unicode"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// integers is a list such as [8,8,8], [8 8 8], 8,8,8 or 8x8x8.
func integers(field *[]int, lowest, highest int) Value {
	return bind(field, IntegersType, func(text string) ([]int, error) {
		return parseEach(text, "xX×*", within(lowest, highest, parseInt))
	}).ranged("each at least %d", lowest)
}

// sizes is a list such as [1KiB, 4 KiB, 0] or [8 16 32].
func sizes(field *[]units.Bytes) Value {
	return bind(field, ListType, func(text string) (values []units.Bytes, err error) {
		if values, err = parseEach(text, "", units.ParseBytes); err == nil {
			return values, nil
		}
		if strings.Contains(strings.ReplaceAll(text, " ", ""), ",,") {
			return nil, err
		}
		for _, item := range splitList(unwrap(text, '(', ')')) { // a unit may stand apart from its number
			size, err := units.ParseBytes(item)
			if err != nil {
				return nil, err
			}
			values = append(values, size)
		}
		return values, nil
	})
}

func booleans(field *[]bool) Value {
	return bind(field, BooleansType, func(text string) ([]bool, error) { return parseEach(text, "", parseBool) })
}

func numbers(field *[]float64, lowest, highest float64) Value {
	return bind(field, ListType, func(text string) ([]float64, error) {
		return parseEach(text, "", within(lowest, highest, units.ParseNumber))
	}).ranged("each %v to %v", lowest, highest)
}

// choices is a list of which each item is a choice.
func choices[T ~string](field *[]T, names ...T) Value {
	return bind(field, ListType, func(text string) ([]T, error) {
		return parseEach(text, "", func(item string) (one T, err error) {
			err = choice(&one, names...).parse(item)
			return one, err
		})
	}).ranged("each %s", words.Or(asStrings(names)))
}

// list is a list of texts, which commas or line ends separate. Commas inside parentheses or inner brackets do not.
func list(field *[]string) Value {
	return bind(field, ListType, func(text string) ([]string, error) { return splitList(text), nil })
}

func parseEach[T any](text, moreSeparators string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	items := splitList(unwrap(text, '(', ')'))
	for _, item := range items {
		parts := strings.FieldsFunc(item, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(moreSeparators, r) })
		if strings.Trim(item, moreSeparators) != item || strings.Contains(strings.ToLower(item), "xx") {
			return nil, diag.Newf("%s lacks a number", quote(text))
		}
		for _, part := range parts {
			x, err := parse(part)
			if err != nil {
				return nil, err
			}
			values = append(values, x)
		}
	}
	if len(values) == 0 || strings.Contains(strings.ReplaceAll(text, " ", ""), ",,") {
		return nil, diag.Newf("%s lacks a value", quote(text))
	}
	return values, nil
}

func splitList(text string) []string {
	var items []string
	text = unwrap(text, '[', ']') + "\n"
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth <= 0 && (r == ',' || r == '\n') || i == len(text)-1:
			if item := strings.Trim(text[start:i], " \t\"'"); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

// unwrap removes a pair of brackets that encloses the whole text.
func unwrap(text string, opens, closes byte) string {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case opens:
			depth++
		case closes:
			depth--
		}
		if depth == 0 {
			if i > 0 && i == len(text)-1 {
				return text[1:i]
			}
			break
		}
	}
	return text
}

// FormatInts writes a list as a config does: [4,4,4].
func FormatInts(values []int) string { return "[" + words.Ints(values, ",") + "]" }
