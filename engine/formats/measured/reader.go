package measured

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/whole"
)

// reader goes through a file line by line.
type reader struct {
	line  int
	above Table           // what the lines above the headings have said
	hosts map[string]bool // that nccl-tests has listed

	heading     *heading
	headingLine int
	open        map[identity]int // the tables under those headings, as indices into tables
	tables      []Table
	rows        int
	untimed     []int // lines
}

// identity is what the rows of one table have in common.
type identity struct {
	benchmark, series, algorithm, radix, geometry string
	ranks, nodes                                  int
}

func (r *reader) read(line string) error {
	if r.heading != nil {
		if record := r.heading.record(line); record != nil {
			return r.readRow(record)
		}
	}
	if r.note(line) {
		r.heading = nil
	} else if h := parseHeading(line); h != nil {
		r.heading, r.headingLine, r.open = h, r.line, map[identity]int{}
	}
	return nil
}

// record returns the cells of a line that is meant as a row, and nil for any other.
func (h *heading) record(line string) []string {
	record := cells(line, h.delimiter)
	if h.delimiter == '\t' {
		record = h.align(record)
	}
	key := h.first[size]
	if key < 0 || h.ucc { // a barrier has no size
		key = h.first[mean]
	}
	if key >= len(record) || !isNumber(record[key]) || strings.HasPrefix(record[0], "#") {
		return nil
	}
	// A launcher may say "3 more processes have sent help message", or begin its lines with the date.
	prose := len(record) > 2 && !isNumber(record[1]) && !isNumber(record[2]) && !isNumber(record[len(record)-1])
	valueless := len(record) == len(h.columns) && !slices.ContainsFunc(record[1:], hasValue)
	if h.delimiter == 0 && (prose && !valueless || strings.ContainsAny(record[key], ":/") || strings.Count(record[key], "-") > 1) {
		return nil
	}
	return record
}

// align puts a row's values under the named columns, if it has one for each. Tabs that line up columns vary in number.
func (h *heading) align(record []string) []string {
	values := slices.DeleteFunc(slices.Clone(record), func(cell string) bool { return cell == "" })
	aligned := make([]string, len(h.columns))
	for k, c := range h.columns {
		if c.name == "" {
			continue
		}
		if len(values) == 0 {
			return record
		}
		aligned[k], values = values[0], values[1:]
	}
	if len(values) > 0 || len(record) == len(h.columns) {
		return record
	}
	return aligned
}

// row reads the cells of one line, and keeps the first error.
type row struct {
	*heading
	cells []string
	err   error
}

func (r *reader) readRow(record []string) error {
	h := r.heading
	r.rows++
	if r.rows > MaxRows {
		return diag.Newf("the file has more rows than the limit of %d", MaxRows)
	}
	if err := h.checkWidth(record); err != nil {
		return err
	}
	c := &row{heading: h, cells: record}
	table, values := c.describe(r.above), Row{Bytes: c.size()}
	table.Line = r.line
	onlyNamed := !slices.ContainsFunc([]role{mean, typical, most, rate}, h.has)
	switch {
	case h.has(mean):
		values.Avg, values.Min, values.Max = c.time(h.first[mean], 0), c.time(h.first[least], 0), c.time(h.first[most], 0)
		if k := h.first[typical]; !h.has(most) && k >= 0 && h.columns[k].name == "seconds" { // as in our own output
			values.Max = c.time(k, 0)
		}
	case h.has(typical): // a minimum or maximum beside a median is over iterations, not over ranks
		values.Avg = c.time(h.first[typical], values.Bytes)
	case h.has(most):
		values.Min, values.Max = c.time(h.first[least], 0), c.time(h.first[most], 0)
	case h.has(rate):
		values.Avg = c.time(h.first[rate], values.Bytes)
	}
	if h.nccl && values.Bytes == 0 { // it prints these for sizes that it skips
		return c.err
	}
	timed := r.add(table, values)
	for k, column := range h.columns {
		if onlyNamed && column.role == named {
			timed = r.add(nameSeries(table, column.name), Row{Bytes: values.Bytes, Avg: c.time(k, 0)}) || timed
		}
	}
	if !timed {
		r.untimed = append(r.untimed, r.line)
	}
	return c.err
}

// checkWidth refuses a row that is cut off, or that a decimal comma has split.
func (h *heading) checkWidth(record []string) error {
	switch {
	case len(record) < len(h.columns) && (h.delimiter == 0 && !h.nccl || len(record) <= slices.Max(h.first[size:typical+1])):
		return diag.Newf("this row has %d of the table's %d columns", len(record), len(h.columns)).
			Advise("complete the row, or delete it")
	case h.delimiter == ',' && len(record) > len(h.columns) && isNumber(record[len(h.columns)]):
		return diag.Newf("this row has %d cells under %d headings, so a comma in it is ambiguous", len(record), len(h.columns)).
			Advise("write decimals with a point, and no separators between thousands")
	}
	return nil
}

func nameSeries(t Table, name string) Table {
	t.Series = name
	if lower := strings.ToLower(name); t.Benchmark == "" && (strings.Contains(lower, PingPong) || strings.Contains(lower, "osu_latency")) {
		t.Benchmark = PingPong
	}
	return t
}

// add files a row under its table, if it has a time, and says whether it has.
func (r *reader) add(t Table, values Row) bool {
	if values.Avg == 0 && values.Max == 0 {
		return false
	}
	id := identity{t.Benchmark, t.Series, t.Algorithm, t.Radix, t.Geometry, t.Ranks, t.Nodes}
	index, ok := r.open[id]
	if !ok {
		index = len(r.tables)
		r.tables = append(r.tables, t)
		r.open[id] = index
	}
	r.tables[index].Rows = append(r.tables[index].Rows, values)
	return true
}

// describe adds what a row says of itself to what was said above it.
func (c *row) describe(t Table) Table {
	if name := c.text(c.first[benchmark]); name != "" {
		t.Benchmark = benchmarkName(name)
	}
	if name := c.text(c.first[datatype]); name != "" {
		t.Element = elementSize(name)
	}
	t.Algorithm, t.Radix, t.Geometry = c.text(c.first[algorithm]), c.text(c.first[radix]), c.text(c.first[geometry])
	t.Series = cmp.Or(c.text(c.first[series]), t.Algorithm)
	if c.has(nodes) || c.has(ranks) {
		t.Nodes, t.Ranks = c.count(nodes), c.count(ranks)
	}
	if each := c.count(perNode); each > 0 && t.Ranks == 0 {
		t.Ranks = t.Nodes * each
	} else if each > 0 && t.Nodes == 0 {
		t.Nodes = whole.CeilDiv(t.Ranks, each)
	}
	switch {
	case c.nccl: // it times calls back to back, so every rank keeps the pace of the slowest
		t.Whole, t.Slowest, t.Device = true, true, true
	case t.Benchmark != "":
	case !c.has(size):
		t.Benchmark = "barrier"
	case c.has(rate) && !c.has(mean) && !c.has(typical) && !c.has(most):
		t.Benchmark = Bandwidth
	}
	return t
}
