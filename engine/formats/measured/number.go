package measured

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

const digits = "0123456789"

// isNumber reports whether a cell begins as a number does.
func isNumber(cell string) bool {
	cell = strings.TrimLeft(cell, "+-.,")
	return cell != "" && cell[0] >= '0' && cell[0] <= '9'
}

// isPlainNumber reports whether a cell is a number and nothing more.
func isPlainNumber(cell string) bool {
	return isNumber(cell) && strings.Trim(cell, digits+"+-.,e") == ""
}

func endsInDigit(text string) bool { return text != "" && isNumber(text[len(text)-1:]) }

// ungroup removes the separators from a whole number such as 1,024 or 1.048.576, where they cannot be decimal marks.
func ungroup(text string) string {
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",.' ’", r) })
	for i, group := range groups {
		if strings.Trim(group, digits) != "" || i > 0 && len(group) != 3 || len(group) > 3 {
			return text
		}
	}
	return strings.Join(groups, "")
}

// decimalMark is a set of the marks that stand before decimals. Alone, 1.040 may be one or a thousand;
// in a table that also has 5,5 it is a thousand.
type decimalMark uint8

const (
	decimalPoint decimalMark = 1 << iota
	decimalComma
)

// decimalMark returns the marks that the section's numbers leave no doubt of.
func (s *section) decimalMark() (marks decimalMark) {
	for _, r := range s.records {
		for k, cell := range r.cells[:min(len(r.cells), len(s.columns))] {
			switch role := s.columns[k].role; {
			case role < size || role > rate || !isNumber(cell):
			case role != size || !s.countsBytes(cell):
				marks |= markOf(cell)
			case strings.Contains(cell, ".") && ungroup(cell) != cell && !strings.HasSuffix(cell, ".000"):
				marks |= decimalComma // since points separate thousands
			}
		}
	}
	return marks
}

// markOf returns the decimal mark that one number shows to be in use, or 0.
func markOf(number string) decimalMark {
	i := strings.LastIndexAny(number, ".,")
	if i < 0 {
		return 0
	}
	last, other := decimalPoint, decimalComma
	if number[i] == ',' {
		last, other = other, last
	}
	before, after := number[:i], number[i+1:]
	switch decimals := len(after) - len(strings.TrimLeft(after, digits)); {
	case strings.IndexByte(before, number[i]) >= 0: // only separators of thousands repeat
		return other
	case decimals != 3 || len(before) > 3 || before == "" || before[0] == '0' || strings.HasPrefix(strings.ToLower(after[3:]), "e"):
		return last
	}
	return 0
}

// standard rewrites 6,21 and 1.234,5 and 1 234.5 with a decimal point alone. Where nothing in the
// table tells, a point is a decimal point, and a comma is left for the number's parser to refuse.
func (table decimalMark) standard(number string) (string, error) {
	for _, separator := range [...]string{" ", "'", "’"} {
		number = strings.ReplaceAll(number, separator, "")
	}
	mark := markOf(number)
	if mark == 0 && strings.ContainsAny(number, ".,") {
		mark = table
	}
	switch mark {
	case decimalPoint:
		return strings.ReplaceAll(number, ",", ""), nil
	case decimalComma:
		return strings.ReplaceAll(strings.ReplaceAll(number, ".", ""), ",", "."), nil
	case decimalPoint | decimalComma:
		return number, diag.Newf("%s is ambiguous, since the table has both decimal points and decimal commas", number).Advise("write all its numbers in one way")
	}
	return number, nil
}
