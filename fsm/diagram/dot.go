package diagram

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/emicklei/dot"
)

// DOT returns the diagram in Graphviz's language. It holds no source
// positions, so it stays the same when code only moves.
func (d *Diagram) DOT() string {
	graph := dot.NewGraph(dot.Directed)
	graph.Attrs("bgcolor", paperColour, "pad", 0.2, "nodesep", 0.3, "ranksep", 0.3)
	if len(d.pictures) == 1 {
		writeDOT(graph, d.pictures[0], "")
	} else {
		for i, p := range d.pictures {
			frame := graph.Subgraph(dotKey(i), dot.ClusterOption{})
			frame.Attrs("color", faintColour, "style", "rounded", "margin", 16)
			writeDOT(frame, p, fmt.Sprintf("p%d_", i))
		}
	}
	_, body, _ := strings.Cut(graph.String(), "\n")
	return "digraph {\n" + dotDefaults + blankLine.ReplaceAllString(body, "")
}

// dotDefaults are statements that the library has no call for.
var dotDefaults = fmt.Sprintf(`	graph[%[1]s,fontsize=%[2]d];
	node[%[1]s,fontsize=%[2]d,shape=box,style="rounded,filled",margin="0.12,0.05",height=0.4,color=%[4]q,fillcolor=%[5]q];
	edge[%[1]s,fontsize=%[3]d,arrowsize=0.75,color=%[4]q];
`, fmt.Sprintf("fontname=%q,fontcolor=%q", diagramFont, textColour), rowSize, arrowTextSize, lineColour, stateFill)

var blankLine = regexp.MustCompile(`(?m)^\t*\n`)

// dotKey names the index'th node or subgraph. The library writes them in the
// order of their names, and Graphviz breaks cycles in the order of the text.
func dotKey(index int) string { return fmt.Sprintf("%07d", index) }

type dotWriter struct {
	idPrefix string
	inside   map[*box][]*box
	nodes    map[*box]dot.Node
	frames   map[*box]*dot.Graph
}

func writeDOT(graph *dot.Graph, p *picture, idPrefix string) {
	graph.Attrs("label", dotCaption(p), "labelloc", "b", "labeljust", "l", "tooltip", dotString(p.title))
	if p.sideways {
		graph.Attrs("rankdir", "LR", "nodesep", 0.22)
	}
	w := dotWriter{idPrefix, p.substates(), map[*box]dot.Node{}, map[*box]*dot.Graph{}}
	w.addBoxes(graph, w.inside[nil])
	w.addStart(graph, p)
	for _, a := range p.arrows {
		w.addArrow(graph, a)
	}
}

// addStart adds the dot from which the initial states are entered, alone on the top row.
func (w dotWriter) addStart(graph *dot.Graph, p *picture) {
	for _, b := range p.boxes {
		if !b.initial {
			continue
		}
		top := graph
		if graph == graph.Root() {
			top = graph.Subgraph("-start")
			top.Attr("rank", "source")
			top.Delete("label")
		}
		start := top.Node(w.idPrefix + "start")
		start.Attrs("shape", "point", "width", 0.14, "color", textColour, "fillcolor", textColour, "label", "", "tooltip", "start")
		graph.Edge(start, w.nodes[b]).Attrs("color", textColour, "weight", 100, "tooltip", "start")
	}
}

func (w dotWriter) addBoxes(graph *dot.Graph, boxes []*box) {
	for _, b := range boxes {
		home := graph
		substates := w.inside[b]
		if len(substates) > 0 {
			home = graph.Subgraph(dotKey(len(w.nodes)), dot.ClusterOption{})
			home.Attrs("label", "", "style", "rounded,filled", "fillcolor", frameFill, "color", lineColour, "margin", 12, "tooltip", dotString(b.tooltip))
			w.frames[b] = home
		}
		w.nodes[b] = w.addBox(home, b)
		w.addBoxes(home, substates)
	}
}

func (w dotWriter) addBox(graph *dot.Graph, b *box) dot.Node {
	look := b.ink.look()
	node := graph.Node(w.idPrefix + dotKey(len(w.nodes)))
	node.Attrs("id", w.idPrefix+b.ID, "label", dotBoxLabel(b), "tooltip", dotString(b.tooltip))
	if b.ink != plainInk {
		node.Attrs("color", look.line, "penwidth", look.width)
	}
	if b.fill() != stateFill {
		node.Attr("fillcolor", b.fill())
	}
	if look.dashed || b.kind == groupBox {
		node.Attr("style", "rounded,filled,dashed")
	}
	if b.final {
		node.Attr("peripheries", 2)
	}
	return node
}

func (w dotWriter) addArrow(graph *dot.Graph, a *arrow) {
	look := a.ink.look()
	edge := graph.Edge(w.nodes[a.from], w.nodes[a.to])
	edge.Attrs("id", w.idPrefix+a.ID, "tooltip", dotString(printable(a.Title, longestNote)+"\n"+a.tooltip))
	if len(a.rows) > 0 {
		edge.Attr("label", dotArrowLabel(a))
	}
	if a.ink != plainInk {
		edge.Attrs("color", look.line, "penwidth", look.width)
	}
	if look.dashed || a.from.kind == groupBox {
		edge.Attr("style", "dashed")
	}
}

// dotString quotes a tooltip. Graphviz reads its entities once and its backslashes twice.
func dotString(text string) dot.Literal {
	return dot.Literal(`"` + dotStringEscaper.Replace(strings.TrimSpace(text)) + `"`)
}

var dotStringEscaper = strings.NewReplacer(`\`, `\\\\`, `"`, "&quot;", "&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", "&#10;")
