package netmap

import (
	"math"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/site/figure"
)

// graph is a layout of switches at given places, joined by lines. Places run from 0 to 1 both ways.
type graph struct {
	machine   *topology.Machine
	switches  []figure.Point
	nodes     []figure.Point // nil if they are not drawn
	spacing   float64        // between the nearest switches
	aspect    float64        // height over width
	stretchy  bool           // may fill an area of another aspect
	bend      float64        // how far links bow to their right
	hubs      []figure.Point // the centres of groups
	hubRadius float64
	captions  []caption
	measured  float64 // see length
	hint      string  // for the legend
}

type caption struct {
	at   figure.Point
	text string
}

func (g *graph) showsNodes() bool { return g.nodes != nil }

func (g *graph) height(width, limit float64) float64 {
	if g.stretchy {
		return figure.Clamp(width*g.aspect, 0.7*limit, limit)
	}
	return figure.Clamp(width*g.aspect, 120, limit)
}

func (g *graph) fit(m *Map, area figure.Rect, viewpoint figure.Viewpoint) scene {
	box := viewpoint.Stretch(area).Grow(-20)
	if !g.stretchy {
		w := min(box.W, box.H/g.aspect)
		box = figure.Rect{X: box.Centre().X - w/2, Y: box.Centre().Y - w*g.aspect/2, W: w, H: w * g.aspect}
	}
	pitch := g.spacing * box.W
	sc := &graphScene{graph: g, m: m, area: area, box: box, radius: figure.Clamp(pitch/5, 1.5, 7)}
	sc.limit = max(4, 100/pitch*viewpoint.X.Zoom())
	// Lines get thinner as they get more, so that together they cover about a quarter of the picture.
	sc.width = figure.Clamp(0.25*box.H/g.length(), 0.8, 3.5)
	return sc
}

// length returns the length of all lines, in widths of the layout.
func (g *graph) length() float64 {
	if g.measured == 0 {
		unit := graphScene{graph: g, box: figure.Rect{W: 1, H: g.aspect}}
		unit.eachLane(func(_ topology.Arc, c curve) { g.measured += c.to.Sub(c.from).Len() })
	}
	return g.measured
}

type graphScene struct {
	*graph
	m                    *Map
	area, box            figure.Rect
	radius, width, limit float64
}

func (sc *graphScene) zoomLimit() float64 { return sc.limit }

func (sc *graphScene) place(p figure.Point) figure.Point {
	return figure.Pt(sc.box.X+p.X*sc.box.W, sc.box.Y+p.Y*sc.box.H)
}

func (sc *graphScene) spot(s topology.Switch) (figure.Point, float64) {
	return sc.place(sc.switches[s]), sc.radius + 3
}

func (sc *graphScene) nodeRadius() float64 {
	return figure.Clamp(sc.box.W/float64(len(sc.nodes))/3, 0.5, 4)
}

func (sc *graphScene) nodeSpot(n topology.Node) (figure.Point, float64) {
	return sc.place(sc.nodes[n]), sc.nodeRadius() + 3
}

// curve is the quadratic curve of one direction of a cable.
type curve struct{ from, control, to figure.Point }

// lane returns the curve between two places. Traffic keeps right, which parts the two directions.
func (sc *graphScene) lane(from, to figure.Point) curve {
	along := to.Sub(from)
	side := along.Unit().Right().Mul(0.5*sc.width + 0.3)
	return curve{from.Add(side), from.Towards(to, 0.5).Add(side).Add(along.Unit().Right().Mul(sc.bow(along.Len()))), to.Add(side)}
}

// bow returns how far the control point of a link lies off its line. Short links bow
// more for their length, so that they clear the switches that they pass.
func (sc *graphScene) bow(length float64) float64 { return sc.bend * math.Sqrt(length*sc.box.W/2) }

func (c curve) at(t float64) figure.Point {
	return c.from.Towards(c.control, t).Towards(c.control.Towards(c.to, t), t)
}

// line returns points along c, leaving out a length at each end.
func (c curve) line(points []figure.Point, trim float64) []figure.Point {
	const pieces = 7
	start := min(0.3, trim/c.to.Sub(c.from).Len())
	for i := range pieces + 1 {
		points = append(points, c.at(start+(1-2*start)*float64(i)/pieces))
	}
	return points
}

// eachLane visits every working arc.
func (sc *graphScene) eachLane(visit func(topology.Arc, curve)) {
	for s, at := range sc.switches {
		for l := sc.machine.First[s]; l < sc.machine.First[s+1]; l++ {
			if to := sc.machine.To[l]; to != topology.NoSwitch {
				visit(topology.Arc(l), sc.lane(sc.place(at), sc.place(sc.switches[to])))
			}
		}
	}
	for n, at := range sc.nodes {
		node, hub := sc.place(at), sc.place(sc.switches[sc.machine.Hosts[n].Switch])
		visit(sc.machine.Up(topology.Node(n)), sc.lane(node, hub))
		visit(sc.machine.Down(topology.Node(n)), sc.lane(hub, node))
	}
}

func (sc *graphScene) draw(s figure.Surface, theme *figure.Theme) {
	var groups figure.Path
	for _, hub := range sc.hubs {
		groups.Circle(sc.place(hub), 1.05*sc.hubRadius*sc.box.W)
	}
	s.Fill(&groups, theme.Rule.Fade(0.4))

	var lines, heads inks
	sc.eachLane(func(a topology.Arc, c curve) {
		level := sc.m.level(a)
		lines[level].Curve(c.from, c.control, c.to)
		if level > 0 && sc.m.options.Load != nil && sc.width > 1.2 && c.to.Sub(c.from).Len() > 24 {
			size := 2.5 + 1.8*sc.width*sc.m.weight(level)
			tip, back := c.at(0.66), c.at(0.65).Sub(c.at(0.66)).Unit().Mul(size)
			heads[level].Polygon(tip.Sub(back.Mul(0.4)), tip.Add(back), tip.Add(back).Sub(back.Right().Mul(0.65)))
		}
	})
	palette := sc.m.palette(theme)
	lines.stroke(s, sc.m, palette, sc.width)
	heads.fill(s, palette)

	switches, nodes := discs{m: sc.m}, figure.Path{}
	for sw, at := range sc.switches {
		switches.add(topology.Switch(sw), sc.place(at), sc.radius, 1.8*sc.radius)
	}
	for _, at := range sc.nodes {
		nodes.Rect(figure.Rect{X: sc.place(at).X, Y: sc.place(at).Y}.Grow(sc.nodeRadius()))
	}
	s.Stroke(&switches.plain, figure.Pen{Color: theme.Paper, Width: sc.radius / 2})
	switches.draw(s, theme)
	s.Fill(&nodes, theme.Muted)

	labels := figure.Labeller{Surface: s, Bounds: sc.area}
	for _, c := range sc.captions {
		labels.Try(sc.place(c.at), c.text, theme.Label().Aligned(figure.Middle))
	}
}

func (sc *graphScene) course(l topology.Link) [][]figure.Point {
	to := sc.machine.Meant(l)
	if to == topology.NoSwitch {
		return nil
	}
	return [][]figure.Point{sc.lane(sc.place(sc.switches[sc.machine.From(l)]), sc.place(sc.switches[to])).line(nil, sc.radius+2)}
}

func (sc *graphScene) pick(at figure.Point) figure.Target {
	p := newPicker(sc.m, at, 8)
	var line []figure.Point
	sc.eachLane(func(a topology.Arc, c curve) {
		if at.DistanceTo(c.from, c.to) > p.reach+1+sc.bow(c.to.Sub(c.from).Len()) {
			return
		}
		line = c.line(line[:0], 0)
		if target := sc.m.targetOf(a); target.Kind == figure.Link {
			p.tryLink(topology.Link(a), line)
		} else {
			p.try(figure.Node, target.Index, at.DistanceTo(line...))
		}
	})
	for _, gap := range sc.machine.Damage.Links {
		p.tryLink(gap.Link, sc.course(gap.Link)...)
	}
	for s, place := range sc.switches {
		p.trySwitch(topology.Switch(s), sc.place(place), sc.radius+1)
	}
	for n, place := range sc.nodes {
		p.tryDisc(figure.Node, n, sc.place(place), sc.nodeRadius()+1)
	}
	return p.target
}

func (sc *graphScene) legend(theme *figure.Theme) figure.Legend {
	legend := figure.Legend{{Mark: figure.DotMark, Color: theme.Muted, Text: "switch"}}
	switch {
	case sc.m.coloursNodes():
		legend[0].Text = "switch, showing its busiest node"
	case sc.nodes != nil:
		legend = append(legend, figure.Key{Mark: figure.SquareMark, Color: theme.Muted, Text: "node"})
	}
	if sc.hint != "" {
		legend = append(legend, figure.Key{Text: sc.hint})
	}
	if sc.m.options.Load != nil {
		legend = append(legend, figure.Key{Text: "Traffic keeps right"})
	}
	return legend
}
