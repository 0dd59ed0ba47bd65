package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// Value is the type of a key, bound to the field that it fills. The functions of this file
// and of value_list.go make one for each type.
type Value struct {
	Type    Type
	Range   string   // in words; empty if any value of the type will do
	Choices []string // the values of a choice; for other types, the words that may stand for a value

	parse  func(text string) error
	clear  func()        // gives the field its zero value
	chosen func() string // of a choice: the proper name of what was parsed
}

// Type names the type of a key, and with it its unit.
type Type string

// The types.
const (
	TimeType      Type = "time"
	SizeType      Type = "size"
	BandwidthType Type = "bandwidth"
	FrequencyType Type = "frequency"
	IntegerType   Type = "integer"
	NumberType    Type = "number"
	BooleanType   Type = "boolean"
	ChoiceType    Type = "choice"
	TextType      Type = "text"
	FileType      Type = "file"
	IntegersType  Type = "integers"
	BooleansType  Type = "booleans"
	ListType      Type = "list"
)

// bind makes a Value from a parser.
func bind[T any](field *T, kind Type, parse func(string) (T, error)) Value {
	return Value{Type: kind, clear: func() { *field = *new(T) }, parse: func(text string) (err error) {
		*field, err = parse(text)
		return err
	}}
}

// within bounds what parse accepts.
func within[T ~int | ~int64 | ~float64](lowest, highest T, parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		x, err := parse(text)
		switch {
		case err != nil:
			return 0, err
		case x < lowest:
			return 0, diag.Newf("%s is too small", text).Advise("the least is %v", lowest)
		case x > highest:
			return 0, diag.Newf("%s is past the limit of %v", text, highest)
		}
		return x, nil
	}
}

func (v Value) ranged(format string, args ...any) Value {
	v.Range = fmt.Sprintf(format, args...)
	return v
}

// or lets a word such as "auto" stand for the zero value.
func (v Value) or(word string) Value {
	parse := v.parse
	v.Choices = append(v.Choices, word)
	v.parse = func(text string) error {
		if strings.EqualFold(text, word) {
			v.clear() // a call of a sequence starts from the workload's value
			return nil
		}
		return parse(text)
	}
	return v
}

func duration(field *units.Time) Value { return bind(field, TimeType, units.ParseTime) }

func size(field *units.Bytes, lowest units.Bytes) Value {
	v := bind(field, SizeType, within(lowest, math.MaxInt64, units.ParseBytes))
	if lowest > 0 {
		v.Range = "at least " + lowest.String()
	}
	return v
}

func bandwidth(field *units.Bandwidth) Value {
	return bind(field, BandwidthType, within(1, math.MaxFloat64, units.ParseBandwidth))
}

// optionalBandwidth is a bandwidth that may be zero, for no limit.
func optionalBandwidth(field *units.Bandwidth) Value {
	return bind(field, BandwidthType, units.ParseBandwidth).or("unlimited")
}

func frequency(field *units.Frequency) Value {
	return bind(field, FrequencyType, within(1, math.MaxFloat64, units.ParseFrequency))
}

func integer(field *int, lowest, highest int) Value {
	v := bind(field, IntegerType, within(lowest, highest, parseInt))
	if highest == maxCount {
		return v.ranged("at least %d", lowest)
	}
	return v.ranged("%d to %d", lowest, highest)
}

func parseInt(text string) (int, error) {
	n, err := units.ParseInt(text)
	return int(n), err
}

func number(field *float64, lowest, highest float64) Value {
	return bind(field, NumberType, within(lowest, highest, units.ParseNumber)).ranged("%v to %v", lowest, highest)
}

func boolean(field *bool) Value {
	v := bind(field, BooleanType, parseBool)
	v.Choices = []string{"true", "false"}
	return v
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, diag.Newf("%s is neither true nor false", quote(text))
}

// choice is one of some names, in any letter case, with a hyphen or space for an underscore.
func choice[T ~string](field *T, choices ...T) Value {
	names := asStrings(choices)
	v := bind(field, ChoiceType, func(text string) (T, error) {
		name := strings.ReplaceAll(strings.ReplaceAll(text, "-", "_"), " ", "_")
		for _, c := range choices {
			if strings.EqualFold(name, string(c)) || strings.EqualFold(text, string(c)) {
				return c, nil
			}
		}
		d := diag.Newf("%s is not supported", quote(text)).Advise("use %s", words.Or(names))
		d.Replacement = diag.Nearest(text, names)
		return "", d
	})
	v.Choices, v.chosen = names, func() string { return string(*field) }
	return v
}

// spelt lets other words stand for a value.
func (v Value) spelt(value string, synonyms ...string) Value {
	parse := v.parse
	v.parse = func(text string) error {
		for _, synonym := range synonyms {
			if strings.EqualFold(text, synonym) {
				return parse(value)
			}
		}
		return parse(text)
	}
	return v
}

// verbatim is any text, as it was typed.
func verbatim(field *string) Value {
	return bind(field, TextType, func(text string) (string, error) { return text, nil })
}

// word is a name that another package checks, put in lower case.
func word(field *string) Value {
	return bind(field, TextType, func(text string) (string, error) { return strings.ToLower(text), nil })
}

// fileName names a file, which Config.ReadFile finds and a link carries.
func fileName(field *string) Value {
	v := verbatim(field)
	v.Type = FileType
	return v
}
