// Package parcel is a parcel whose journey is declared in a table.
package parcel

import "fmt"

// A Status is where a parcel is.
type Status string

// The statuses.
const (
	Labelled  Status = "labelled"
	InTransit Status = "in transit"
	OnVan     Status = "on van"
	Held      Status = "held"
	Delivered Status = "delivered"
	Returned  Status = "returned"
)

// An Event is a scan of a parcel.
type Event string

// The events.
const (
	Collect Event = "collect"
	Load    Event = "load"
	Sign    Event = "sign"
	Miss    Event = "miss"
	Expire  Event = "expire"
)

//fsmaudit:machine final=Delivered,Returned
var transitions = map[Status]map[Event]Status{
	Labelled:  {Collect: InTransit},
	InTransit: {Load: OnVan},
	OnVan:     {Sign: Delivered, Miss: Held},
	Held:      {Load: OnVan, Sign: Delivered, Expire: Returned},
}

// A Parcel is on its way to one address.
type Parcel struct{ status Status }

// New returns a parcel that has not been collected.
func New() *Parcel { return &Parcel{status: Labelled} }

// Scan moves the parcel on.
func (p *Parcel) Scan(event Event) error {
	next, ok := transitions[p.status][event]
	if !ok {
		return fmt.Errorf("cannot %s a parcel that is %s", event, p.status)
	}
	p.status = next
	return nil
}
