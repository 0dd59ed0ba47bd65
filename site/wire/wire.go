// Package wire copies Go values between the page and its workers.
//
// Both ends are the same binary, so there is no schema: a value is walked by reflection, unexported
// fields included, and whatever holds no pointers travels as its own memory. That is what lets the
// loads of six million links cross in the time of one copy.
//
// Interfaces, functions and channels cannot travel. Check finds them in a type, and Encode panics at one that is not nil,
// unless it is a field with the tag `wire:"-"`, which says that the receiver does without it.
package wire

import (
	"bytes"
	"io"
	"reflect"
	"unsafe"
)

// Message is an encoding in pieces. Large pieces share memory with the value that was encoded.
type Message [][]byte

// Size returns the length of the message in bytes.
func (m Message) Size() int {
	n := 0
	for _, piece := range m {
		n += len(piece)
	}
	return n
}

// Reader returns the bytes of the message.
func (m Message) Reader() io.Reader { return bytes.NewReader(bytes.Join(m, nil)) }

// flatTypes remembers which types hold no pointers.
type flatTypes map[reflect.Type]bool

func (f flatTypes) has(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return f.has(t.Elem())
	case reflect.Struct:
		flat, known := f[t]
		if !known {
			flat = true
			for i := range t.NumField() {
				flat = flat && f.has(t.Field(i).Type)
			}
			f[t] = flat
		}
		return flat
	default:
		return t.Kind() <= reflect.Complex128
	}
}

// memory returns the bytes of n values of type t at p.
func memory(p unsafe.Pointer, t reflect.Type, n int) []byte {
	return unsafe.Slice((*byte)(p), n*int(t.Size()))
}

// field returns field i of the addressable struct v, settable even if it is unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}
