package vocabulary

type mill struct{}

func (mill) Grind(sack int) {}
func (mill) Weigh(sack int) {}

func work(m mill, sack int) {
	m.Grind(sack)
	m.Grind(sack) // want `sack is scheduled twice`
	m.Weigh(sack)
	m.Weigh(sack)
}
