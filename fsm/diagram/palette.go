package diagram

const (
	textColour    = "#1c2433"
	quietColour   = "#667085"
	lineColour    = "#51658a"
	faintColour   = "#a9b2c3"
	stateFill     = "#e9f0fc"
	focusFill     = "#fff3c4"
	finalFill     = "#eef0f3"
	frameFill     = "#f7f9fd"
	paperColour   = "#ffffff"
	initialFill   = "#d3e3fd"
	diagramFont   = "Helvetica" // the embedded Graphviz knows its widths, which Arial and Liberation Sans share
	headingSize   = 13
	rowSize       = 10
	arrowTextSize = 11
)

// A look is how an ink is drawn. The colours are dark enough for text on white.
type look struct {
	text, line, fill string
	width            float64
	dashed           bool
}

var looks = [...]look{
	plainInk:   {text: textColour, line: lineColour, fill: stateFill, width: 1},
	quietInk:   {text: quietColour, line: faintColour, fill: stateFill, width: 1},
	guardInk:   {text: quietColour},
	defectInk:  {text: "#c0182b", line: "#c0182b", fill: "#fde9ea", width: 2.4},
	addedInk:   {text: "#11752f", line: "#11752f", fill: "#dcf7e3", width: 2.4},
	removedInk: {text: "#c0182b", line: "#c0182b", fill: "#fde9ea", width: 1.8, dashed: true},
	changedInk: {text: "#995c00", line: "#b56e00", fill: "#fff3c4", width: 2.4},
}

// hubLooks tell busy states apart. None is red, which is for defects.
var hubLooks = [...]look{
	{text: "#7038b8", line: "#8a56cc", fill: "#f3ecfc", width: 1},
	{text: "#a34d00", line: "#c96a14", fill: "#fdf0e1", width: 1},
	{text: "#00717d", line: "#14909c", fill: "#e1f5f6", width: 1},
	{text: "#1257c4", line: "#3574dc", fill: "#e9f0fc", width: 1},
	{text: "#a02a7c", line: "#bf4f9c", fill: "#fbebf5", width: 1},
	{text: "#566e08", line: "#738f1c", fill: "#f1f6df", width: 1},
}

var tagColours = [...]string{
	"#0b62d6", "#c2510a", "#11752f", "#a1249b", "#00798a", "#8a6a00", "#5b3fd1", "#c2185b", "#56730d", "#7a4a32",
}

func (i ink) look() look {
	switch {
	case i < firstHubInk:
		return looks[i]
	case i < firstTagInk:
		return hubLooks[i-firstHubInk]
	}
	colour := tagColours[int(i-firstTagInk)%len(tagColours)]
	return look{text: colour, line: colour, width: 1.8}
}

func (b *box) fill() string {
	switch {
	case b.focused:
		return focusFill
	case b.ink != plainInk:
		return b.ink.look().fill
	case b.kind == groupBox:
		return paperColour
	case b.initial:
		return initialFill
	case b.final:
		return finalFill
	}
	return stateFill
}
