package wire

import (
	"fmt"
	"reflect"
)

// Check returns an error that names the first part of a type that could not travel.
func Check(t reflect.Type) error { return check(t, t.String(), map[reflect.Type]bool{}) }

func check(t reflect.Type, path string, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	switch kind := t.Kind(); {
	case opaque(kind):
		return fmt.Errorf("%s has the type %v, which cannot travel: make it plain data, or tag it `wire:\"-\"` if it may arrive nil", path, t)
	case kind == reflect.Struct:
		for i := range t.NumField() {
			if staysBehind(t, i) {
				continue
			}
			if err := check(t.Field(i).Type, path+"."+t.Field(i).Name, seen); err != nil {
				return err
			}
		}
	case kind == reflect.Map:
		if err := check(t.Key(), path, seen); err != nil {
			return err
		}
		return check(t.Elem(), path, seen)
	case kind == reflect.Array || kind == reflect.Slice || kind == reflect.Pointer:
		return check(t.Elem(), path, seen)
	}
	return nil
}

// opaque reports whether values of a kind mean something only in the memory that they were made in.
func opaque(kind reflect.Kind) bool {
	return kind == reflect.Interface || kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer
}

// staysBehind reports whether field i of a struct is opaque, and tagged as one that may arrive nil.
func staysBehind(t reflect.Type, i int) bool {
	f := t.Field(i)
	return opaque(f.Type.Kind()) && f.Tag.Get("wire") == "-"
}
