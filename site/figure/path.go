package figure

import "strconv"

// Path is any number of outlines, held as SVG path data, which a canvas also accepts in one call.
// The zero value is empty.
type Path struct{ data []byte }

// Empty reports whether the path has no outline.
func (p *Path) Empty() bool { return len(p.data) == 0 }

// String returns the SVG path data.
func (p *Path) String() string { return string(p.data) }

// Line adds an open line through points.
func (p *Path) Line(points ...Point) {
	verb := byte('M')
	for _, q := range points {
		p.add(verb, q.X, q.Y)
		verb = 'L'
	}
}

// Polygon adds a closed outline.
func (p *Path) Polygon(points ...Point) {
	if len(points) > 0 {
		p.Line(points...)
		p.add('z')
	}
}

// Curve adds a quadratic curve.
func (p *Path) Curve(from, control, to Point) {
	p.add('M', from.X, from.Y)
	p.add('Q', control.X, control.Y, to.X, to.Y)
}

// Rect adds a rectangle.
func (p *Path) Rect(r Rect) {
	p.add('M', r.X, r.Y)
	p.add('H', r.Right())
	p.add('V', r.Bottom())
	p.add('H', r.X)
	p.add('z')
}

// Circle adds a circle.
func (p *Path) Circle(centre Point, radius float64) {
	radius = float64(hundredths(radius)) / 100 // so that the rounded arcs are exact halves
	p.add('M', centre.X-radius, centre.Y)
	p.add('a', radius, radius, 0, 1, 1, 2*radius, 0)
	p.add('a', radius, radius, 0, 1, 1, -2*radius, 0)
	p.add('z')
}

// Diamond adds a square that stands on a corner.
func (p *Path) Diamond(centre Point, radius float64) {
	p.Polygon(centre.Add(Pt(radius, 0)), centre.Add(Pt(0, radius)), centre.Add(Pt(-radius, 0)), centre.Add(Pt(0, -radius)))
}

// Cross adds a diagonal cross, to be stroked.
func (p *Path) Cross(centre Point, radius float64) {
	p.Line(centre.Add(Pt(-radius, -radius)), centre.Add(Pt(radius, radius)))
	p.Line(centre.Add(Pt(-radius, radius)), centre.Add(Pt(radius, -radius)))
}

// Arrow adds the head of an arrow that comes from a point to its tip, to be filled.
func (p *Path) Arrow(from, tip Point, length float64) {
	along := tip.Sub(from).Unit().Mul(length)
	base, side := tip.Sub(along), along.Right().Mul(0.45)
	p.Polygon(tip, base.Add(side), base.Sub(side))
}

// Stamp is a polygon that is formatted once and then placed many times.
type Stamp struct {
	first Point
	rest  []byte
}

// NewStamp returns a stamp of the polygon through points, which are relative to where it is placed.
func NewStamp(points ...Point) Stamp {
	var p Path
	for i, q := range points[1:] {
		d := q.Sub(points[i])
		p.add('l', d.X, d.Y)
	}
	p.add('z')
	return Stamp{points[0], p.data}
}

// Stamp adds a copy of s.
func (p *Path) Stamp(s Stamp, at Point) {
	p.add('M', at.X+s.first.X, at.Y+s.first.Y)
	p.data = append(p.data, s.rest...)
}

func (p *Path) add(verb byte, numbers ...float64) {
	p.data = append(p.data, verb)
	for i, x := range numbers {
		if i > 0 {
			p.data = append(p.data, ' ')
		}
		p.data = appendPixels(p.data, x)
	}
}

// farthest keeps coordinates of a deep zoom within what renderers handle.
const farthest = 1e7

func hundredths(x float64) int64 {
	switch {
	case x >= 0:
		return int64(min(x, farthest)*100 + 0.5)
	case x < 0:
		return -hundredths(-x)
	}
	return 0 // NaN, which would void the rest of the path
}

// appendPixels writes x to two decimals. It is several times faster than formatting a float.
func appendPixels(b []byte, x float64) []byte {
	n := hundredths(x)
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	b = strconv.AppendInt(b, n/100, 10)
	if n %= 100; n != 0 {
		b = append(b, '.', byte('0'+n/10))
		if n%10 != 0 {
			b = append(b, byte('0'+n%10))
		}
	}
	return b
}
