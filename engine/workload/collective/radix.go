package collective

import (
	"math"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

const (
	hostMemory = "host"
	cudaMemory = "cuda"
)

// radixRule is one item of a radix setting, in UCC's grammar: [from-to:][memory:]radix.
type radixRule struct {
	from, to     units.Bytes // both inclusive
	host, device bool
	fallback     bool // a bare radix, which serves where no other item does
	radix        int  // 0 is auto
}

func isAuto(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || strings.EqualFold(text, "auto")
}

// radixFor returns the radix that a setting gives to a message, or 0 for auto. The first item
// that covers the message wins.
func radixFor(key, text string, size units.Bytes, device bool) (int, error) {
	if isAuto(text) {
		return 0, nil
	}
	radix, found := 0, false
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		rule, ok := parseRadixRule(item)
		if !ok {
			return 0, diag.KeyErrorf(key, "%q is not a radix", strings.TrimSpace(item)).
				Advise("write a whole number from 2 up, auto, or a list by size such as 0-64k:2,64k-inf:4")
		}
		if !found && rule.from <= size && size <= rule.to && (device && rule.device || !device && rule.host) {
			radix, found = rule.radix, !rule.fallback
		}
	}
	return radix, nil
}

func parseRadixRule(item string) (rule radixRule, ok bool) {
	fields := strings.Split(item, ":")
	rule = radixRule{to: math.MaxInt64, host: true, device: true, fallback: len(fields) == 1}
	for _, field := range fields[:len(fields)-1] {
		if from, to, isRange := strings.Cut(field, "-"); isRange {
			var okFrom, okTo bool
			rule.from, okFrom = parseBound(from)
			rule.to, okTo = parseBound(to)
			ok = okFrom && okTo && rule.from <= rule.to
		} else {
			rule.host, rule.device, ok = parseMemories(field)
		}
		if !ok {
			return rule, false
		}
	}
	value := strings.TrimSpace(fields[len(fields)-1])
	if value == "auto" {
		return rule, true
	}
	radix, err := strconv.ParseInt(value, 10, 32)
	rule.radix = int(radix)
	return rule, err == nil && radix >= 2
}

func parseMemories(field string) (host, device, ok bool) {
	for name := range strings.SplitSeq(field, "^") {
		switch strings.TrimSpace(name) {
		case hostMemory:
			host = true
		case cudaMemory:
			device = true
		default:
			return false, false, false
		}
	}
	return host, device, true
}

// parseBound reads a size. A bare k, m or g is a power of 1024, as in UCC.
func parseBound(text string) (units.Bytes, bool) {
	text = strings.TrimSpace(text)
	if text == "inf" {
		return math.MaxInt64, true
	}
	if strings.HasSuffix(text, "k") || strings.HasSuffix(text, "m") || strings.HasSuffix(text, "g") {
		text += "ib"
	}
	size, err := units.ParseBytes(strings.Replace(strings.ToUpper(text), "IB", "iB", 1))
	return size, err == nil && size >= 0
}
