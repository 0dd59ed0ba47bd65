// Package matrix reads a table of sizes, as a spreadsheet, pandas or numpy saves it: one row, one column, or a square.
package matrix

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// Table is a list with a size for each rank, or a square with one for each sender and receiver.
type Table struct {
	Ranks int
	Sizes []units.Bytes // row after row
}

// Square reports whether the table has a size for each pair of ranks.
func (t *Table) Square() bool { return len(t.Sizes) > t.Ranks }

type row struct {
	line  int
	cells []string
}

// Parse reads a table. Titles, headings and the labels of rows are passed over, and an empty cell of a square is 0.
func Parse(file, text string) (*Table, error) {
	rows, err := split(file, text)
	if err != nil {
		return nil, err
	}
	if rows = body(rows); len(rows) == 0 {
		return nil, diag.Errorf(diag.Position{File: file}, "this file holds no sizes").Advise("write them in bytes, with commas between them")
	}
	t := &Table{Ranks: max(len(rows), len(rows[0].cells))}
	for _, r := range rows {
		at := diag.Position{File: file, Line: r.line}
		if len(r.cells) != len(rows[0].cells) {
			return nil, diag.Errorf(at, "this row has %s, and that of line %d has %d", words.Count(len(r.cells), "cell"), rows[0].line, len(rows[0].cells)).
				Advise("give every row a size for each rank")
		}
		for _, cell := range r.cells {
			size, err := parseCell(cell)
			if err != nil {
				d := diag.From(err)
				return nil, diag.Errorf(at, "%s", d.Message).Advise("write whole bytes, such as 4096 or 4KiB")
			}
			t.Sizes = append(t.Sizes, size)
		}
	}
	if n, width := len(rows), len(rows[0].cells); n != width && n > 1 && width > 1 {
		return nil, diag.Errorf(diag.Position{File: file, Line: rows[0].line}, "the table has %d rows of %d sizes", n, width).
			Advise("give one row, one column, or a square with a row for each sender and a column for each receiver")
	}
	return t, nil
}

func parseCell(cell string) (units.Bytes, error) {
	if cell == "" || cell == "-" {
		return 0, nil
	}
	if whole, decimals, found := strings.Cut(cell, "."); found && len(decimals) == 3 && isDigits(decimals) && len(whole) <= 3 && whole != "0" {
		return 0, diag.Newf("the point in %s may be a decimal mark or part the thousands", cell)
	}
	return units.ParseBytes(cell)
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// split returns the rows that hold anything, less the columns at either side that are empty throughout.
func split(file, text string) (rows []row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.Comment, r.FieldsPerRecord, r.LazyQuotes = separator(text), '#', -1, true
	r.TrimLeadingSpace = r.Comma != '\t'
	first, end := len(text), 0
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, diag.Errorf(diag.Position{File: file}, "this is not CSV: %v", err)
		}
		filled := false
		for i := range cells {
			if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
				first, end, filled = min(first, i), max(end, i+1), true
			}
		}
		if line, _ := r.FieldPos(0); filled {
			rows = append(rows, row{line, cells})
		}
	}
	for i, r := range rows {
		rows[i].cells = r.cells[first:min(end, len(r.cells))]
	}
	return rows, nil
}

// separator goes by the last line that has a digit, since a title may hold anything.
func separator(text string) rune {
	last := ""
	for line := range strings.Lines(text) {
		if line[0] != '#' && strings.ContainsAny(line, "0123456789") {
			last = line
		}
	}
	for _, c := range "\t;|," {
		if strings.ContainsRune(last, c) {
			return c
		}
	}
	if isSize(last) {
		return ','
	}
	return ' '
}

func isSize(cell string) bool {
	_, err := units.ParseBytes(strings.TrimSpace(cell))
	return err == nil
}

// startsAsNumber also holds for a size with a slip in it, which must be reported and not taken for a label.
func startsAsNumber(cell string) bool {
	return cell != "" && strings.ContainsRune("0123456789-+.", rune(cell[0]))
}

// body returns the sizes, without the lines above them and the labels at their left.
func body(rows []row) []row {
	for len(rows) > 0 && !slices.ContainsFunc(rows[0].cells, isSize) {
		rows = rows[1:]
	}
	if len(rows) == 0 {
		return nil
	}
	// A heading of the ranks' numbers, with a corner above the labels or without.
	head, last := rows[0].cells, rows[len(rows)-1].cells
	hasCorner := len(rows) > 2 && len(rows) == len(head) && !startsAsNumber(head[0]) && counts(head[1:])
	if hasCorner && (head[0] != "" || !startsAsNumber(last[0]) || counts(labels(rows[1:]))) || len(rows) == len(head)+1 && len(head) > 1 && counts(head) {
		rows = rows[1:]
	}
	left, width := labels(rows), len(rows[0].cells)
	named := !slices.ContainsFunc(left, func(cell string) bool { return cell == "" || startsAsNumber(cell) })
	numbered := len(rows) > 1 && (width == len(rows)+1 || width == 2 && len(rows) > 2) && counts(left)
	if width > 1 && (named || numbered) {
		for i := range rows {
			rows[i].cells = rows[i].cells[1:]
		}
	}
	return rows
}

func labels(rows []row) (left []string) {
	for _, r := range rows {
		left = append(left, r.cells[0])
	}
	return left
}

// counts reports whether cells count up from 0 or from 1.
func counts(cells []string) bool {
	from := 0
	if cells[0] == "1" {
		from = 1
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(from+i) {
			return false
		}
	}
	return true
}
