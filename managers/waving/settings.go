package waving

import (
	"errors"
	"strconv"
	"strings"

	"github.com/fsmaudit/fsmaudit/managers/internal/payload"
)

const defaultWaveSize = 2

type settings struct {
	waveSize       int
	wavePercent    int // 0 when it is not set
	waitForSources bool
}

func parseSettings(text []byte) (settings, error) {
	values, _, err := payload.Parse(text, "waveSize", "wavePercent", "waitForSources")
	if err != nil {
		return settings{}, err
	}
	percent, percentErr := values.Int("wavePercent", 0, 1, 100)
	wait, waitErr := values.Bool("waitForSources")
	return settings{waveSize: parseSize(values["waveSize"]), wavePercent: int(percent), waitForSources: wait}, errors.Join(percentErr, waitErr)
}

func parseSize(text string) int {
	// For too many digits Atoi gives the largest int, which is as good.
	size, _ := strconv.Atoi(text)
	if size <= 0 || strings.TrimLeft(text[1:], "0123456789") != "" {
		return defaultWaveSize
	}
	return size
}

// sizeFor returns the wave size for a vertex of so many tasks.
func (s settings) sizeFor(tasks int) int {
	if s.wavePercent == 0 {
		return s.waveSize
	}
	return int((int64(s.wavePercent)*int64(tasks) + 99) / 100)
}
