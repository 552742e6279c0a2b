package direct

import (
	"strconv"
	"time"
)

type Operator interface {
	SetProperty(name, value string)
	BeginWindow(id int)
}

type Sampler struct {
	rate, seen int
	label      string
	quota      int
	left       int
}

func NewSampler() *Sampler { return &Sampler{} }

func (s *Sampler) SetProperty(name, value string) {
	switch name {
	case "rate":
		s.rate, _ = strconv.Atoi(value)
	case "label":
		s.label = value
	case "quota":
		quota, _ := strconv.Atoi(value)
		s.quota = quota
		s.left = quota
	}
}

func (s *Sampler) BeginWindow(int) { s.seen = 0 }

func (s *Sampler) Process(tuple string) string {
	s.seen++
	s.left--
	if s.seen > s.rate || s.left < s.quota/2 {
		s.rate *= 2 // want `the data callback Process writes the property rate of Sampler off the window boundary`
	}
	if tuple == "relabel" {
		s.SetProperty("label", tuple) // want `the data callback Process calls SetProperty`
	}
	return s.label
}

func (s *Sampler) relabel(label string) { s.label = label }

func (s *Sampler) watch(labels chan string) {
	for label := range labels {
		s.relabel(label) // want `a goroutine writes the property label`
	}
}

func (s *Sampler) Start(labels chan string) {
	go s.watch(labels)
	go s.SetProperty("rate", "1")                      // want `a goroutine calls SetProperty`
	time.AfterFunc(time.Minute, func() { s.rate = 1 }) // want `a goroutine writes the property rate`
}

type TuneRequest struct{ Rate int }

type service struct{ samplers map[string]*Sampler }

func (v *service) Tune(request *TuneRequest) {
	sampler := v.samplers["a"]
	sampler.rate = request.Rate // want `the request handler Tune writes the property rate`
	sampler.seen = 0
}
