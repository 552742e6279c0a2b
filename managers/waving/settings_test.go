package waving

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
)

func FuzzSettings(f *testing.F) {
	for _, payload := range []string{"", "waveSize=3", "wavePercent=50;waitForSources=true", " waveSize = -1 ;;=", "waveSize=99999999999999999999"} {
		f.Add(payload, uint16(7))
	}
	f.Fuzz(func(t *testing.T, payload string, tasks uint16) {
		parsed, err := parseSettings([]byte(payload))
		if err != nil {
			return
		}
		if size := parsed.sizeFor(int(tasks)); tasks > 0 && size < 1 || parsed.wavePercent > 0 && size > int(tasks) {
			t.Fatalf("%q gives waves of %d for %d tasks", payload, size, tasks)
		}
		if value, only := strings.CutPrefix(payload, "waveSize="); only && !strings.Contains(value, ";") {
			number, isInteger := new(big.Int).SetString(strings.TrimSpace(value), 10)
			if (!isInteger || number.Sign() <= 0) && parsed.waveSize != defaultWaveSize {
				t.Fatalf("%q gives the size %d", payload, parsed.waveSize)
			}
		}
		canonical := fmt.Sprintf("waveSize=%d;waitForSources=%t", parsed.waveSize, parsed.waitForSources)
		if parsed.wavePercent > 0 {
			canonical += fmt.Sprint(";wavePercent=", parsed.wavePercent)
		}
		if again, err := parseSettings([]byte(canonical)); err != nil || again != parsed {
			t.Fatalf("%q gives %+v, but %q gives %+v, %v", payload, parsed, canonical, again, err)
		}
	})
}
