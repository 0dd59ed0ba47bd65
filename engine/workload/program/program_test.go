package program

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

// Reset names each field, so a new one could be forgotten.
func TestResetClearsEveryField(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	for range 20 {
		value, _ := quick.Value(reflect.TypeFor[Step](), rng)
		s := value.Interface().(Step)
		if s.Reset(); !reflect.DeepEqual(s, Step{Ops: s.Ops}) || len(s.Ops) > 0 {
			t.Fatalf("%+v is left", s)
		}
	}
}
