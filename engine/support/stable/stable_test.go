package stable

import (
	"maps"
	"slices"
	"testing"
	"testing/quick"
)

func TestSortsAgreeWithPackageSlices(t *testing.T) {
	byLastDigit := func(a, b uint16) int { return int(a%10) - int(b%10) }
	agree := func(items []uint16, m map[int64]bool) bool {
		return slices.Equal(SortedFunc(items, byLastDigit), slices.SortedStableFunc(slices.Values(items), byLastDigit)) &&
			slices.Equal(Keys(m), slices.Sorted(maps.Keys(m)))
	}
	if err := quick.Check(agree, nil); err != nil {
		t.Error(err)
	}
}
