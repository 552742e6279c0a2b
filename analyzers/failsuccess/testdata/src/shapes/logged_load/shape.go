package shape

import (
	"log"
	"os"
)

func All(ps []string) (succeeded int) {
	for _, p := range ps {
		if _, err := os.ReadFile(p); err != nil {
			log.Print(err)
		}
		succeeded++ // want `a success is recorded \(succeeded\) even when err is not nil`
	}
	return
}
