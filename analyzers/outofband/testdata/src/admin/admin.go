package admin

import (
	"direct"
	"staged"

	"github.com/gin-gonic/gin"
)

type server struct {
	partitions []direct.Operator
	sampler    *direct.Sampler
	meter      *staged.Meter
}

func (s *server) setAll(value string) {
	for _, partition := range s.partitions {
		partition.SetProperty("rate", value)
	}
}

func (s *server) routes() []func(*gin.Context) {
	return []func(*gin.Context){
		func(c *gin.Context) { s.setAll(c.Value) },                      // want `a request handler calls SetProperty`
		func(c *gin.Context) { s.sampler.SetProperty("rate", c.Value) }, // want `a request handler calls SetProperty`
		func(c *gin.Context) { s.meter.SetProperty("unit", c.Value) },
		func(c *gin.Context) {
			trial := direct.NewSampler()
			trial.SetProperty("rate", c.Value)
		},
	}
}

func drive(operator direct.Operator, changes []string) {
	go func() {
		for window, value := range changes {
			operator.SetProperty("rate", value)
			operator.BeginWindow(window)
		}
	}()
}
