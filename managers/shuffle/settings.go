package shuffle

import (
	"errors"
	"fmt"
	"math"

	"github.com/fsmaudit/fsmaudit/managers/internal/payload"
)

const mebibyte = 1 << 20

var settingNames = []string{"minFraction", "maxFraction", "autoParallelism", "desiredTaskInput", "minParallelism", "coarseSizes"}

type settings struct {
	minFraction, maxFraction float32
	autoParallelism          bool
	desiredTaskInput         int64
	minParallelism           int64
	coarseSizes              bool
}

func parseSettings(text []byte) (settings, error) {
	values, unknown, err := payload.Parse(text, settingNames...)
	if err != nil {
		return settings{}, err
	}
	if len(unknown) > 0 {
		return settings{}, fmt.Errorf("unknown setting %q; the settings are %v", unknown[0], settingNames)
	}
	var s settings
	var errs [6]error
	s.minFraction, errs[0] = values.Fraction("minFraction", 0.25)
	s.maxFraction, errs[1] = values.Fraction("maxFraction", max(s.minFraction, 0.75))
	s.autoParallelism, errs[2] = values.Bool("autoParallelism")
	s.desiredTaskInput, errs[3] = values.Int("desiredTaskInput", 100*mebibyte, 1, math.MaxInt64)
	s.minParallelism, errs[4] = values.Int("minParallelism", 1, 1, math.MaxInt32)
	s.coarseSizes, errs[5] = values.Bool("coarseSizes")
	if err := errors.Join(errs[:]...); err != nil {
		return settings{}, err
	}
	if s.maxFraction < s.minFraction {
		return settings{}, fmt.Errorf("maxFraction %v is below minFraction %v", s.maxFraction, s.minFraction)
	}
	return s, nil
}
