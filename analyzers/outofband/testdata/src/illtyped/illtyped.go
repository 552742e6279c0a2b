package illtyped

type op struct {
	missing
	limit unknown
}

func (o *op) SetProperty(value unknown) { o.limit, o.gone = value }
func (*op) BeginWindow()                { delete(); lost.x++ }
func (o op) Snapshot(nothing)           { return o.limit }
func (o *op) Restore(v unknown)         { o.limit = v; o.what(o) }

func (o *op) Process(n int) {
	go absent(o.limit)
	o.limit = n // want `writes the property limit`
}
