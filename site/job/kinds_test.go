package job

import (
	"reflect"
	"testing"

	"github.com/toruscope/toruscope/site/wire"
)

func TestEveryJobsInputAndOutputCanTravel(t *testing.T) {
	types := []reflect.Type{reflect.TypeFor[reply]()}
	for _, k := range kinds {
		work, _ := reflect.TypeOf(k).FieldByName("work")
		types = append(types, work.Type.In(1), work.Type.Out(0))
	}
	for _, each := range types {
		if err := wire.Check(each); err != nil {
			t.Error(err)
		}
	}
}
