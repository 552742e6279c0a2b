package shape

import (
	"errors"
	"log"
	"os"
)

func benign(err error) bool { return err == nil || errors.Is(err, os.ErrExist) }

func All(ps []string) (succeeded, failed int) {
	for _, p := range ps {
		err := os.Mkdir(p, 0)
		if err != nil {
			log.Print(err)
		}
		if !benign(err) {
			failed++
			continue
		}
		succeeded++
	}
	return
}
