package graph

import "slices"

// Chain adds operations in the order of a sequential program: each starts after the one before
// has started, and after all that the program has waited for since then has finished.
type Chain struct {
	builder *Builder
	last    int32
	awaited []int32
}

// Chain returns a chain that begins when the rank does.
func (b *Builder) Chain() Chain { return Chain{builder: b, last: none} }

// Branch returns a chain that goes on from the same place, beside c.
func (c *Chain) Branch() Chain { return Chain{c.builder, c.last, slices.Clone(c.awaited)} }

// Add appends an operation, and returns its index.
func (c *Chain) Add(op Op) int32 {
	index := c.builder.Add(op)
	for _, on := range c.awaited {
		c.builder.Depend(Dependency{Op: index, On: on})
	}
	if c.last != none && !slices.Contains(c.awaited, c.last) {
		c.builder.Depend(Dependency{Op: index, On: c.last, OnStart: true})
	}
	c.awaited, c.last = c.awaited[:0], index
	return index
}

// Await makes the next operation wait for an earlier one to finish.
func (c *Chain) Await(op int32) { c.awaited = append(c.awaited, op) }
