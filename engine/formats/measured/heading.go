package measured

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode"
)

// heading describes the rows under it.
type heading struct {
	delimiter rune // 0 for blanks
	columns   []column
	first     [roles]int // the first column in each role, or -1
	nccl, ucc bool
	// busBandwidth says that ucc_perftest has headed its rates "Bus Bandwidth", as only its newer releases do.
	busBandwidth bool
}

// parseHeading returns nil if a line is not one of headings.
func parseHeading(line string) *heading {
	if len(line) > 4096 || strings.Contains(line, "=") {
		return nil
	}
	var sizeless *heading // "Count Size Time, us" is one if it is cut at its comma
	for _, delimiter := range []rune{'\t', ';', '|', ',', 0} {
		if delimiter != 0 && !strings.ContainsRune(line, delimiter) || delimiter == '\t' && tabsOnlyAlign(line) {
			continue
		}
		margin := "# \t"
		if delimiter == '\t' {
			margin = "# " // a first column may have no name
		}
		names := cut(strings.TrimLeft(line, margin), delimiter)
		if delimiter == 0 {
			names = regroup(names)
		}
		if h := newHeading(names, delimiter); h != nil && h.has(size) {
			return h
		} else if sizeless == nil {
			sizeless = h
		}
	}
	return sizeless
}

// tabsOnlyAlign reports whether a benchmark's heading has had its blanks turned into tabs.
func tabsOnlyAlign(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") && (strings.Contains(line, "\t\t") || strings.Contains(line, "Latency(us)"))
}

func newHeading(names []string, delimiter rune) *heading {
	h := &heading{delimiter: delimiter}
	if !slices.ContainsFunc(names, func(name string) bool { return strings.ContainsFunc(name, unicode.IsLetter) }) {
		return nil
	}
	for _, name := range names {
		if isNumber(name) {
			return nil
		}
		h.columns = append(h.columns, parseColumn(name))
	}
	h.nccl = slices.Contains(names, "busbw")
	h.ucc = len(names) > 2 && names[0] == "Count" && strings.HasPrefix(names[2], "Time, ")
	if h.ucc { // its second line of headings is always "avg min max"
		unit := h.columns[2].unit
		h.busBandwidth = slices.Contains(names, "Bus")
		h.columns = append(h.columns[:2], column{"avg", mean, unit}, column{"min", least, unit}, column{"max", most, unit})
	}
	for r := range h.first {
		h.first[r] = slices.IndexFunc(h.columns, func(c column) bool { return c.role == role(r) })
	}
	if h.nccl && h.has(typical) { // its units are on the next line
		h.columns[h.first[typical]].unit = "us"
	}
	sentence := delimiter == 0 && !h.nccl && len(names) > 4 && !slices.ContainsFunc(h.columns, func(c column) bool { return c.role != size && c.unit != "" })
	if sentence || h.mainTime() < 0 || !h.has(size) && !h.mayLackSize() {
		return nil
	}
	return h
}

// mainTime returns the column that holds a row's time, or -1.
func (h *heading) mainTime() int {
	for _, r := range [...]role{mean, typical, most, rate, named, least} {
		if h.has(r) {
			return h.first[r]
		}
	}
	return -1
}

// mayLackSize reports whether a line without a size is plainly one of headings, and not a remark such as "# times in us".
func (h *heading) mayLackSize() bool {
	time := h.columns[h.mainTime()]
	return time.unit != "" && (time.role == mean && (h.first[mean] <= 3 || h.delimiter != 0) || time.role == typical && h.delimiter != 0)
}

// onlyTimes reports whether the rows hold nothing that could be a size under a name that is not known.
func (h *heading) onlyTimes() bool {
	return !slices.ContainsFunc(h.columns, func(c column) bool { return c.unit == "" && c.role != iterations && c.name != "" })
}

func (h *heading) has(r role) bool { return h.first[r] >= 0 }

// cut returns the cells of a line, cut at a delimiter, heeding quotes, or at blanks.
func cut(line string, delimiter rune) []string {
	line = withoutComment(line, delimiter)
	if delimiter == 0 {
		return strings.Fields(line)
	}
	record := strings.Split(line, string(delimiter))
	if strings.Contains(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = delimiter, true, delimiter != '\t'
		record, _ = r.Read() // what is not CSV is not a row
	}
	for i, cell := range record {
		record[i] = strings.TrimSpace(cell)
	}
	return record
}

// withoutComment drops a last "# note" or "; note". It has blanks around its mark, unlike #N/A, and holds no further cell.
func withoutComment(line string, delimiter rune) string {
	for _, mark := range [...]string{" # ", "\t# ", " ; ", "\t; "} {
		before, note, found := strings.Cut(line, mark)
		if found && strings.TrimSpace(before) != "" && !strings.ContainsRune(mark[1:]+note, delimiter) && !strings.Contains(note, `"`) {
			line = before
		}
	}
	return line
}

// regroup joins the words of headings that hold blanks, such as "P50 Tail Lat(us)" and "Time, us".
func regroup(words []string) []string {
	var names []string
	for i, word := range words {
		if i > 0 && continues(strings.ToLower(words[i-1]), strings.ToLower(word)) {
			names[len(names)-1] += " " + word
		} else {
			names = append(names, word)
		}
	}
	return names
}

func continues(before, word string) bool {
	switch {
	case strings.HasSuffix(before, ",") || word[0] == '(' || word[0] == '[' || word == "tail":
		return true
	case before == "tail" || before == "coll." || strings.HasPrefix(word, "comm."):
		return true
	case strings.HasPrefix(word, "size"):
		return before == "transmit" || before == "message" || before == "msg"
	case strings.HasPrefix(word, "lat") || strings.HasPrefix(word, "time"):
		return labels[before] == mean || labels[before] == least || labels[before] == most
	}
	return false
}
