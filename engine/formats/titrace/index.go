package titrace

import "strings"

// entry is a line of an index.
type entry struct {
	name   string
	number int
}

func readIndex(text string) (index []entry) {
	for l := range lines("", text) {
		index = append(index, entry{strings.Trim(l.text, " \t\""), l.number})
	}
	return index
}

// Ranks returns how many ranks Parse would find, without reading their actions. It may be 0 if Parse would fail.
func Ranks(text string, read func(name string) (string, error)) int {
	if !Detect(text) {
		index := readIndex(text)
		if len(index) == 0 || len(index) > maxRanks {
			return 0
		}
		var err error
		if text, err = read(index[0].name); err != nil {
			return 0
		} else if len(index) > 1 {
			return len(index)
		}
	}
	if ranks, err := countRanks("", text); err == nil && ranks <= strings.Count(text, "\n")+1 { // each needs a line
		return ranks
	}
	return 0
}
